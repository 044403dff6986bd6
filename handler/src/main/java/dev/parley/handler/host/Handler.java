package dev.parley.handler.host;

import dev.parley.handler.Environment;

/** Decides what runs while code waits, and when that code continues; never with what value. */
@FunctionalInterface
public interface Handler {
    /**
     * Holds up the calling thread or coroutine until {@code waiting} is ready. If this throws or returns sooner, the
     * wait is cancelled and throws an error that names it, unless it was resumed first.
     *
     * @param waiting the wait, which was not ready a moment ago
     * @param cleanup cancels the wait, from any thread; calling it is optional
     * @throws InterruptedException if the thread is interrupted meanwhile
     */
    void park(Waiting waiting, Runnable cleanup) throws InterruptedException;

    /**
     * Is asked before each park.
     *
     * @return false to refuse the wait, which then throws {@link dev.parley.handler.CannotSuspendException}
     */
    default boolean canPark() {
        return true;
    }

    /**
     * Is called when the installation closes, after its waits were cancelled and woken: the time to let them unwind. A
     * host that runs tasks closes them youngest first, since a scope can no longer wait for its own.
     */
    default void shutdown() {}

    /**
     * Is asked once, on installation, where tasks, time and chance are to come from.
     *
     * @param displaced the environment in force until now
     * @return the environment under this handler; by default, the same one
     */
    default Environment environment(Environment displaced) {
        return displaced;
    }
}
