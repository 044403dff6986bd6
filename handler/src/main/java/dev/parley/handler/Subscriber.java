package dev.parley.handler;

import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Connects one wait to whatever will end it.
 *
 * @param <T> what the wait yields
 */
@FunctionalInterface
public interface Subscriber<T extends @Nullable Object> {
    /**
     * Arranges for {@code resume} to be called, now or later. Runs once, in the waiting thread.
     *
     * @param resume ends the wait
     * @param context registers sources for the length of the wait
     * @return what undoes the arrangement; it is called at most once
     */
    Cancel subscribe(Resume<T> resume, Context context);

    /** What a subscriber may use while it subscribes. */
    @FunctionalInterface
    interface Context {
        /**
         * Registers a {@link Source} that lives as long as this wait.
         *
         * @param name breaks ties between sources of one order
         * @param order lower runs first
         * @param poll checks for readiness without waiting, and returns how many waits it settled
         */
        void source(String name, int order, IntSupplier poll);
    }
}
