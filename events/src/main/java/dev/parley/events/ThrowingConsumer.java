package dev.parley.events;

/**
 * An action on a value that may throw.
 *
 * @param <A> its argument
 * @param <X> what it may throw
 */
@FunctionalInterface
public interface ThrowingConsumer<A, X extends Exception> {
    /**
     * Runs the code.
     *
     * @param argument the argument
     * @throws X if it fails
     */
    void accept(A argument) throws X;
}
