package dev.parley.events.task;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.ThrowingRunnable;
import dev.parley.events.Unit;
import dev.parley.handler.internal.wait.ThreadRecord;
import java.util.concurrent.Callable;

/**
 * How a task or a manager ended.
 *
 * @param <T> its result
 */
public sealed interface Outcome<T> {
    /**
     * Runs code in this thread and tells how it ended, as a task's {@code doneEvent} would. Unlike a catch-all, it does
     * not take a cancellation for a failure; an interrupt counts as a cancellation, and stays set.
     *
     * @param <T> the result's type
     * @param body the code
     * @return how it ended
     */
    static <T> Outcome<T> of(Callable<? extends T> body) {
        notNull(body, "Outcome.of", "body");
        try {
            return new Success<>(body.call());
        } catch (Throwable thrown) {
            if (thrown instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            ThreadRecord self = ThreadRecord.current();
            return Ending.outcomeOf(thrown, self.isInterrupted() || self.isCancelled() || self.isUnwinding());
        }
    }

    /**
     * Runs code with no result as {@link #of} does.
     *
     * @param body the code
     * @return how it ended
     */
    static Outcome<Unit> run(ThrowingRunnable<?> body) {
        return of(Task.returningUnit(body));
    }

    /**
     * It returned.
     *
     * @param <T> the result's type
     * @param value the result
     */
    record Success<T>(T value) implements Outcome<T> {}

    /**
     * It threw.
     *
     * @param <T> the result's type
     * @param cause what it threw
     */
    record Failed<T>(Throwable cause) implements Outcome<T> {}

    /**
     * It stopped because it, or its host, was told to.
     *
     * @param <T> the result's type
     */
    record Cancelled<T>() implements Outcome<T> {}
}
