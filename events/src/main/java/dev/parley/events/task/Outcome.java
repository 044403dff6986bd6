package dev.parley.events.task;

/**
 * How a task or a manager ended.
 *
 * @param <T> its result
 */
public sealed interface Outcome<T> {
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
