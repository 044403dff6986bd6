package dev.parley.events.task;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.events.Receiver;
import dev.parley.events.Sender;
import dev.parley.events.ThrowingConsumer;
import dev.parley.events.ThrowingRunnable;
import dev.parley.events.Unit;
import dev.parley.handler.CannotSuspendException;
import dev.parley.handler.Suspension;
import dev.parley.handler.host.Cooperative;
import dev.parley.handler.host.Installed;
import dev.parley.handler.internal.wait.Cancellation;
import dev.parley.handler.internal.wait.Failures;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Owns tasks, so that none outlives it and no failure is lost. Any thread may spawn and cancel.
 *
 * <p>The first failure cancels the other tasks. If nobody has heard it, the present or next wait of the <em>owner</em>,
 * which is the thread that opened the scope, throws it. A wait that is ready, or that watches the failed task, goes
 * first; an uninterruptible wait or a {@linkplain Task#shielded(ThrowingSupplier) shield} puts the failure off.
 *
 * <p>A scope is cancelled together with the task that opened it, unless that was inside a shield.
 */
public final class Scope implements AutoCloseable {
    final ScopeCore core;
    private final @Nullable Installed driver;

    private Scope(boolean independent, @Nullable Installed driver) {
        this.core = ScopeCore.open(independent);
        this.driver = driver;
    }

    /**
     * Opens a scope whose tasks run as {@link Task#spawn}'s do: on virtual threads, or as the installed host sees fit.
     *
     * @return the scope, for try-with-resources
     */
    public static Scope open() {
        return new Scope(false, null);
    }

    /**
     * Opens a scope whose tasks fail alone, as a server's connections should. A failure cancels nobody, and neither the
     * owner's waits nor {@link #join} nor {@link #close} throw it: it goes to the task's joiners, or else to the
     * uncaught-exception handler. The scope keeps nothing of a task that has ended.
     *
     * @return the scope, for try-with-resources
     */
    public static Scope independent() {
        return new Scope(true, null);
    }

    /**
     * Opens a scope whose tasks run one at a time, during the calling thread's waits, and so share state with it
     * without locks. The same goes for any other task that is started inside it; closing unwinds those too. Under a
     * host, the scope hands control back to it after 64 activations.
     *
     * @return the scope, to be closed by the same thread
     */
    public static Scope cooperative() {
        if (Suspension.threadless()) {
            throw new CannotSuspendException("Scope.cooperative", "this code runs on a borrowed thread");
        }
        return new Scope(false, Cooperative.install());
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
        TaskRun<T> task = new TaskRun<>(notNull(name, "spawn", "name"), core);
        task.start(notNull(body, "spawn", "body"));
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
     * Starts a task that fills a channel. The channel is closed when the body returns, and not sooner. It is failed if
     * the body throws or is cancelled, so no reader takes part of the values for all of them.
     *
     * @param <T> the values
     * @param name names the task and the channel
     * @param capacity how many values the channel holds; zero makes it a rendezvous
     * @param body sends the values; it need not close the sender, and doing so changes nothing
     * @return the channel's receiving end
     * @throws IllegalStateException if the scope is closed
     */
    public <T> Receiver<T> produce(String name, int capacity, ThrowingConsumer<Sender<T>, ?> body) {
        notNull(body, "produce", "body");
        if (capacity < 0) {
            throw new IllegalArgumentException("produce: the capacity is " + capacity + ", but must not be negative");
        }
        Channel<T> channel = Channel.buffered(capacity, notNull(name, "produce", "name"));
        Producer<T> task = new Producer<>(name, core, channel);
        task.start(Task.returningUnit(() -> body.accept(task.outlet())));
        return channel;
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

    /** {@return a {@link #join}, as an event} */
    public Event<Unit> joinEvent() {
        return Event.guard(core::idleEvent).onCommit(unit -> core.throwAll());
    }

    /**
     * Cancels every task in one step, with the scopes that they have open, and each that is spawned later. None of them
     * sees the effect until all are cancelled. It does not wait for their end.
     */
    public void cancel() {
        Cancellation.cancel(core);
    }

    /**
     * Cancels what still runs, waits for it whatever interrupts come, and throws any failure that no wait has thrown
     * and no watcher has seen. Closing twice is harmless.
     *
     * @throws IllegalStateException if the caller is one of the scope's tasks, or did not open this cooperative scope
     */
    @Override
    public void close() {
        if (core.isClosed()) {
            return;
        }
        refuseOwnTask("close");
        if (driver != null && Thread.currentThread() != core.opener()) {
            throw new IllegalStateException(
                    "Cannot close a cooperative scope that " + core.opener() + " opened. Use cancel().");
        }
        cancel();
        Throwable trouble = awaitTasks();
        if (driver != null) {
            driver.close();
        }
        Throwable failure = core.close();
        core.throwIfAny(trouble == null ? failure : Failures.combine(failure, trouble));
    }

    /** Returns why it could not wait, if that is the caller's concern. */
    private @Nullable Throwable awaitTasks() {
        try {
            core.idleEvent().syncUninterruptibly();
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

    private void refuseOwnTask(String operation) {
        if (core.holdsCaller()) {
            throw new IllegalStateException(
                    "Cannot " + operation + " a scope from one of its own tasks, which would wait for itself."
                            + " Use cancel(), or a scope of the task's own.");
        }
    }
}
