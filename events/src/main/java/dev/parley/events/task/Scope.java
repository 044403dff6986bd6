package dev.parley.events.task;

import static dev.parley.handler.internal.Checks.notNull;

import dev.parley.events.Event;
import dev.parley.events.ThrowingRunnable;
import dev.parley.events.Unit;
import dev.parley.events.engine.Latch;
import dev.parley.handler.CannotSuspendException;
import dev.parley.handler.Environment;
import dev.parley.handler.Suspension;
import dev.parley.handler.internal.CooperativeDriver;
import dev.parley.handler.internal.Failures;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Owns tasks, so that none outlives it and no failure is lost. The first failure cancels the other tasks. Any thread
 * may spawn and cancel.
 */
public final class Scope implements AutoCloseable {
    // Invariants:
    // - The monitor guards the mutable fields, and nothing is woken or started under it.
    // - `idle` is non-null exactly while a task runs. A task leaves `running` only after its own ending is set, so
    //   whoever has joined the scope finds every task done.
    // - A failure stays in `failures` until join or close throws it. After closing it is reported instead.

    private final Environment environment = Suspension.environment();
    private final Thread owner = Thread.currentThread();
    private final @Nullable CooperativeDriver driver;
    private final Set<TaskRun<?>> running = new LinkedHashSet<>();
    private final Map<TaskRun<?>, Throwable> failures = new LinkedHashMap<>();
    private @Nullable Latch<Unit> idle;
    private @Nullable Throwable thrownByJoin;
    private boolean cancelled;
    private boolean closed;

    private Scope(@Nullable CooperativeDriver driver) {
        this.driver = driver;
    }

    /**
     * Opens a scope whose tasks run as {@link Task#spawn}'s do: on virtual threads, or as the installed host sees fit.
     *
     * @return the scope, for try-with-resources
     */
    public static Scope open() {
        return new Scope(null);
    }

    /**
     * Opens a scope whose tasks run one at a time, during the calling thread's waits, and so share state with it
     * without locks. The same goes for any other task that is started inside it; closing unwinds those too. Under a
     * host, the scope gives that host a turn after 64 activations.
     *
     * @return the scope, to be closed by the same thread
     */
    public static Scope cooperative() {
        if (Suspension.threadless()) {
            throw new CannotSuspendException("Scope.cooperative", "this code runs on a borrowed thread");
        }
        return new Scope(CooperativeDriver.install());
    }

    /**
     * Starts a task with a result. In a scope that is cancelled, it never runs.
     *
     * @param <T> the result's type
     * @param name names the task and its thread
     * @param body what it runs
     * @return the task
     * @throws IllegalStateException if the scope is closed
     */
    public <T> Task<T> spawn(String name, Callable<? extends T> body) {
        TaskRun<T> task = new TaskRun<>(notNull(name, "spawn", "name"));
        notNull(body, "spawn", "body");
        admit(task);
        try {
            task.start(environment, body, outcome -> end(task, outcome));
        } catch (Throwable notStarted) {
            end(task, new Outcome.Cancelled<>());
            throw notStarted;
        }
        return new Task<>(task);
    }

    /**
     * Starts a task with no result.
     *
     * @param name names the task and its thread
     * @param body what it runs
     * @return the task
     * @throws IllegalStateException if the scope is closed
     */
    public Task<Unit> run(String name, ThrowingRunnable<?> body) {
        return spawn(name, Task.returningUnit(body));
    }

    /**
     * Waits until no task runs, and throws the first failure with the others suppressed; a checked one comes as the
     * cause of a {@link java.util.concurrent.CompletionException}.
     *
     * @throws InterruptedException if the caller is interrupted, which does not cancel the tasks
     * @throws IllegalStateException if the caller is one of the scope's tasks
     */
    public void join() throws InterruptedException {
        refuseOwnTask("join");
        joinEvent().sync();
    }

    /**
     * Describes a {@link #join}.
     *
     * @return the event
     */
    public Event<Unit> joinEvent() {
        return Event.guard(this::idleEvent).onCommit(unit -> throwIfAny(failureForJoin()));
    }

    /** Cancels every task, and each that is spawned later. It does not wait. */
    public void cancel() {
        List<TaskRun<?>> victims;
        synchronized (this) {
            victims = cancelled ? List.of() : new ArrayList<>(running);
            cancelled = true;
        }
        victims.forEach(TaskRun::cancel);
    }

    /**
     * Cancels what still runs, waits for it whatever interrupts come, and throws any failure that no join has thrown
     * and no watcher has seen. Closing twice is harmless.
     *
     * @throws IllegalStateException if the caller is one of the scope's tasks, or did not open this cooperative scope
     */
    @Override
    public void close() {
        synchronized (this) {
            if (closed) {
                return;
            }
        }
        refuseOwnTask("close");
        if (driver != null && Thread.currentThread() != owner) {
            throw new IllegalStateException(
                    "Cannot close a cooperative scope that " + owner + " opened. Use cancel().");
        }
        cancel();
        Throwable trouble = awaitTasks();
        if (driver != null) {
            driver.uninstall();
        }
        Throwable failure = failureForClose();
        throwIfAny(trouble == null ? failure : Failures.combine(failure, trouble));
    }

    private synchronized void admit(TaskRun<?> task) {
        if (closed) {
            throw new IllegalStateException("Cannot spawn " + task.subject() + ": its scope is closed. Open another.");
        }
        if (cancelled) {
            task.cancel();
        }
        if (idle == null) {
            idle = new Latch<>("end of the scope's tasks");
        }
        running.add(task);
    }

    private <T> void end(TaskRun<T> task, Outcome<T> outcome) {
        if (outcome instanceof Outcome.Failed<T> failed) {
            boolean kept = keep(task, failed.cause());
            // The ending first, so that a choice among the tasks' ends yields the failure and not a cancellation.
            if (kept) {
                task.set(outcome);
            } else {
                task.announce(outcome);
            }
            cancel();
        } else {
            task.set(outcome);
        }
        Latch<Unit> reached = null;
        synchronized (this) {
            running.remove(task);
            if (running.isEmpty()) {
                reached = idle;
                idle = null;
            }
        }
        if (reached != null) {
            reached.set(Unit.UNIT);
        }
    }

    private synchronized boolean keep(TaskRun<?> task, Throwable failure) {
        if (!closed) {
            failures.put(task, failure);
        }
        return !closed;
    }

    private synchronized Event<Unit> idleEvent() {
        return idle == null ? Event.always(Unit.UNIT) : idle;
    }

    /** Returns why it could not wait, if that is the caller's concern. */
    private @Nullable Throwable awaitTasks() {
        try {
            idleEvent().syncUninterruptibly();
            return null;
        } catch (CancellationException hostClosing) {
            return null;
        } catch (CannotSuspendException barrier) {
            // A cooperative scope unwinds its tasks without waiting.
            return driver == null ? barrier : null;
        } catch (Throwable fromHost) {
            return fromHost;
        }
    }

    private synchronized @Nullable Throwable failureForJoin() {
        failures.values().forEach(failure -> thrownByJoin = Failures.combine(thrownByJoin, failure));
        failures.clear();
        return thrownByJoin;
    }

    private synchronized @Nullable Throwable failureForClose() {
        closed = true;
        Throwable first = null;
        for (Map.Entry<TaskRun<?>, Throwable> failed : failures.entrySet()) {
            if (!failed.getKey().wasHeard()) {
                first = Failures.combine(first, failed.getValue());
            }
        }
        failures.clear();
        return first;
    }

    private synchronized void refuseOwnTask(String operation) {
        if (Thread.currentThread() != owner && running.stream().anyMatch(TaskRun::isCaller)) {
            throw new IllegalStateException(
                    "Cannot " + operation + " a scope from one of its own tasks, which would wait for itself."
                            + " Use cancel(), or a scope of the task's own.");
        }
    }

    private static void throwIfAny(@Nullable Throwable failure) {
        if (failure != null) {
            throw Failures.unchecked(failure);
        }
    }
}
