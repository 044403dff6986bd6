package dev.parley.events;

/**
 * A computation that may throw.
 *
 * @param <R> its result
 * @param <X> what it may throw
 */
@FunctionalInterface
public interface ThrowingSupplier<R, X extends Exception> {
    /**
     * Runs the code.
     *
     * @return the result
     * @throws X if it fails
     */
    R get() throws X;
}
