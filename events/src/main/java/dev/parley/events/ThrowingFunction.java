package dev.parley.events;

/**
 * A function that may throw.
 *
 * @param <A> its argument
 * @param <R> its result
 * @param <X> what it may throw
 */
@FunctionalInterface
public interface ThrowingFunction<A, R, X extends Exception> {
    /**
     * Runs the code.
     *
     * @param argument the argument
     * @return the result
     * @throws X if it fails
     */
    R apply(A argument) throws X;
}
