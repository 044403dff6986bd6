package dev.parley.events.task;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.Event;
import dev.parley.events.ThrowingRunnable;
import dev.parley.events.ThrowingSupplier;
import dev.parley.events.Unit;
import dev.parley.handler.internal.wait.CancelState;
import dev.parley.handler.internal.wait.ThreadRecord;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;

/**
 * Code that runs beside its caller: on a virtual thread, or as the installed host sees fit.
 *
 * <p>A failure is never silent. If no scope takes charge of it, and nobody joins or watches the task within half a
 * second or before the JVM exits, it goes to the uncaught-exception handler; a later join still throws it. The first
 * wait to throw a failure adds the task's name and its own stack to the failure's stack trace.
 *
 * @param <T> its result
 */
public final class Task<T> {
    private final TaskRun<T> run;

    Task(TaskRun<T> run) {
        this.run = run;
    }

    /**
     * Starts a task with a result.
     *
     * @param <T> the result's type
     * @param name names the task and its thread
     * @param body what it runs
     * @return the task
     */
    public static <T> Task<T> spawn(String name, Callable<? extends T> body) {
        TaskRun<T> run = new TaskRun<>(notNull(name, "spawn", "name"), null);
        run.start(notNull(body, "spawn", "body"));
        return new Task<>(run);
    }

    /**
     * Starts a task with no result.
     *
     * @param name names the task and its thread
     * @param body what it runs
     * @return the task
     */
    public static Task<Unit> run(String name, ThrowingRunnable<?> body) {
        return spawn(name, returningUnit(body));
    }

    /**
     * Runs each contender in a task of its own, and returns the first success once the others have been cancelled and
     * have ended. Their results and failures are dropped. If all fail, the first failure is thrown with the rest
     * suppressed, a checked one as the cause of a {@link java.util.concurrent.CompletionException}.
     *
     * @param <T> the result's type
     * @param contenders at least one
     * @return the winner's result
     * @throws InterruptedException if the caller is interrupted, which cancels them all
     */
    @SafeVarargs
    @SuppressWarnings("varargs") // The array is only read.
    public static <T> T race(Callable<? extends T>... contenders) throws InterruptedException {
        return race(Arrays.asList(notNull(contenders, "race", "contenders")));
    }

    /**
     * Races any number of contenders, as {@link #race(Callable...)} does.
     *
     * @param <T> the result's type
     * @param contenders at least one
     * @return the winner's result
     * @throws InterruptedException if the caller is interrupted, which cancels them all
     */
    public static <T> T race(Iterable<? extends Callable<? extends T>> contenders) throws InterruptedException {
        return Race.run(notNull(contenders, "race", "contenders"));
    }

    /**
     * Runs code in a task of its own, and cancels that if it takes too long. It returns only once the task has ended.
     * If the task returns all the same, so does this, so the limit loses no value that it has received. Its failure is
     * thrown as by {@link #join}.
     *
     * @param <T> the result's type
     * @param limit how long the code may take, on the host's clock
     * @param body the code
     * @return its result
     * @throws TimeoutException if it was cancelled because the time ran out
     * @throws InterruptedException if the caller is interrupted, which cancels it too
     */
    public static <T> T timeout(Duration limit, Callable<? extends T> body)
            throws InterruptedException, TimeoutException {
        return TimeLimit.run(notNull(limit, "Task.timeout", "duration"), notNull(body, "Task.timeout", "body"));
    }

    /**
     * Describes a wait for the calling task to fail or be cancelled, for code that must give back what the task took.
     * It is ready as the task ends, just before its joiners hear, and does not count as hearing of a failure.
     *
     * @return the event; {@link Event#never} outside a task
     */
    public static Event<Unit> abortedEvent() {
        ThreadRecord caller = ThreadRecord.current();
        return !caller.threadless() && caller.cancelState().task() instanceof TaskRun<?> run
                ? run.abortedEvent()
                : Event.never();
    }

    /**
     * Waits on the host's clock.
     *
     * @param duration how long
     * @throws InterruptedException if interrupted or cancelled
     */
    public static void sleep(Duration duration) throws InterruptedException {
        Event.timeout(notNull(duration, "sleep", "duration")).sync();
    }

    /**
     * Runs code that the current task's cancellation does not reach, such as clean-up that has to wait. The
     * cancellation takes effect afterwards, as does a failure in a scope that was opened outside. Any other interrupt
     * still gets through.
     *
     * @param <R> the code's result
     * @param <X> what it may throw
     * @param body the code
     * @return its result
     * @throws X if it does
     */
    public static <R, X extends Exception> R shielded(ThrowingSupplier<R, X> body) throws X {
        notNull(body, "shielded", "body");
        CancelState self = ThreadRecord.current().cancelState();
        self.shield();
        try {
            return body.get();
        } finally {
            self.unshield();
        }
    }

    /**
     * Runs code with no result as {@link #shielded(ThrowingSupplier)} does.
     *
     * @param <X> what it may throw
     * @param body the code
     * @throws X if it does
     */
    @SuppressWarnings("overloads") // A lambda with a value picks the other form, as with ExecutorService.submit.
    public static <X extends Exception> void shielded(ThrowingRunnable<X> body) throws X {
        notNull(body, "shielded", "body");
        shielded(() -> {
            body.run();
            return Unit.UNIT;
        });
    }

    /**
     * Waits for the result. The task's failure is thrown here, a checked one as the cause of a
     * {@link java.util.concurrent.CompletionException}.
     *
     * @return the result
     * @throws InterruptedException if the caller is interrupted, which does not cancel the task
     * @throws java.util.concurrent.CancellationException if the task was cancelled
     */
    public T join() throws InterruptedException {
        return joinEvent().sync();
    }

    /** {@return a {@link #join}, as an event} */
    public Event<T> joinEvent() {
        return run.wrap(run::result);
    }

    /** {@return an event that yields how the task ended, and never throws for it} */
    public Event<Outcome<T>> doneEvent() {
        return run.heardEvent();
    }

    /**
     * Interrupts the task, and cancels the scopes that it has open. Once this has returned, no interruptible wait of
     * theirs commits, present or later, unless shielded. It does not wait for the end. A task that has not begun never
     * will; one that returns all the same keeps its result.
     */
    public void cancel() {
        run.cancel();
    }

    @Override
    public String toString() {
        return run.subject();
    }

    static Callable<Unit> returningUnit(ThrowingRunnable<?> body) {
        notNull(body, "run", "body");
        return () -> {
            body.run();
            return Unit.UNIT;
        };
    }
}
