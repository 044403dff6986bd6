package dev.parley.handler;

/** Takes back a subscription or a timer. It may be called from any thread, and must not wait. */
@FunctionalInterface
public interface Cancel {
    /**
     * Unsubscribes, if there is still time.
     *
     * @return false if it is too late: the callback has run or is on its way
     */
    boolean tryCancel();
}
