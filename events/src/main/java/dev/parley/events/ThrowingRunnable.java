package dev.parley.events;

/**
 * An action that may throw.
 *
 * @param <X> what it may throw
 */
@FunctionalInterface
public interface ThrowingRunnable<X extends Exception> {
    /**
     * Runs the code.
     *
     * @throws X if it fails
     */
    void run() throws X;
}
