package dev.parley.handler.host;

/** One wait, as a handler sees it. Every method may be called from any thread. */
public interface Waiting {
    /** {@return whether the waiting code may go on: it is resumed, timed out, interrupted or cancelled} */
    boolean ready();

    /**
     * Registers a wake-up, which fires once, in whichever thread settles the wait. If the wait is settled already, it
     * fires before this call returns.
     *
     * @param wake notes that the code may continue; it is short and does not wait
     */
    void onResume(Runnable wake);

    /** {@return words for the wait in errors and reports, such as {@code receive(orders)}} */
    String operation();

    /**
     * Tells whether something that no host schedules, such as a future or a socket, may settle the wait.
     *
     * @return true if a host on virtual time should give the outside a moment before it moves the clock
     */
    default boolean external() {
        return false;
    }
}
