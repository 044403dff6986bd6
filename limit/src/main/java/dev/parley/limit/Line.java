package dev.parley.limit;

import org.jspecify.annotations.Nullable;

/**
 * Who goes next, and who is dropped: the limiter's one replaceable part. It is called under the limiter's lock, and
 * only {@link #add} and {@link #entered} may throw, having then changed nothing.
 */
interface Line {
    /** Adds a waiter. */
    void add(Request request);

    /** Removes a waiter. */
    void remove(Request request);

    /** Is told that a request is about to have its places. If it was waiting, it is then removed. */
    void entered(Request request);

    /** Is told that a request has given them back. */
    void left(Request request);

    /**
     * Gives the waiter that nobody may pass. It is asked only while there is one, and some room.
     *
     * @param now the time
     * @param stoodBefore a queue whose first waiter came before this time has stood too long to be served in order
     */
    Request next(long now, long stoodBefore);

    /** Gives the waiter to drop from a line that is too long. */
    Request leastUrgent();

    /** Gives the waiter that came first. */
    @Nullable
    Request oldest();

    /** Gives the waiter to shed, once that has waited too long. */
    @Nullable
    Request sheddable(long now);
}
