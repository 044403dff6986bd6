package dev.parley.handler;

import org.jspecify.annotations.Nullable;

/**
 * Ends one wait with a value, from any thread.
 *
 * @param <T> what the wait yields
 */
@FunctionalInterface
public interface Resume<T extends @Nullable Object> {
    /**
     * Offers the value to the wait.
     *
     * @param value what {@link Suspension#suspend} is to return
     * @return false if the wait was cancelled first, in which case the value is still the caller's
     * @throws IllegalStateException if called a second time
     */
    boolean resume(T value);
}
