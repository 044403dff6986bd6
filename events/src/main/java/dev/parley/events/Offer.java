package dev.parley.events;

import dev.parley.events.internal.commit.Leaf;
import org.jspecify.annotations.Nullable;

/**
 * One sync's standing offer to commit to one {@link Primitive}. Any thread may take it up.
 *
 * <p>Most primitives hand it to an {@link OfferQueue}. Of the rest, one that gives something away calls {@link #claim}
 * under its lock, takes the thing if that succeeded, and calls {@link #complete} after unlocking. One that gives
 * nothing away just calls {@link #commit}.
 *
 * @param <T> what the primitive yields
 */
public sealed interface Offer<T> permits Leaf {
    /**
     * Tries to win the sync for this branch. It runs no user's code, so it may be called under a lock. After a success,
     * {@link #complete} or {@link #fail} must follow at once, since the syncing thread spins meanwhile.
     *
     * @return false if the sync has gone another way; drop the offer then
     */
    boolean claim();

    /**
     * Delivers the value for a claimed offer. It may run other syncs' wraps, so hold no lock.
     *
     * @param value what the branch yields
     */
    void complete(T value);

    /**
     * Makes a claimed offer's branch throw. Hold no lock.
     *
     * @param cause what the branch throws
     */
    void fail(Throwable cause);

    /**
     * Claims and completes. Hold no lock.
     *
     * @param value what the branch yields
     * @return false if the sync has gone another way
     */
    default boolean commit(T value) {
        if (!claim()) {
            return false;
        }
        complete(value);
        return true;
    }

    /**
     * Commits after a delay on the host's clock, unless the sync is decided sooner. Call it only from within
     * {@link Primitive#offer}, in place of keeping the offer.
     *
     * @param nanos the delay; zero or less commits now, and {@link Long#MAX_VALUE} never does
     * @param value what the branch yields
     */
    void commitAfter(long nanos, T value);

    /** {@return false once the sync has gone another way} */
    boolean isLive();

    /**
     * Tells, within {@link Primitive#offer}, whether keeping the offer could be of use. It may ask the host, so hold no
     * lock.
     *
     * @return false for a poll, and for a blocking sync where parking is forbidden
     */
    boolean mayWait();

    /**
     * Tells, within {@link Primitive#offer}, whether a timeout that was offered earlier will have won the sync by then.
     * A primitive that sets a timer of its own need not keep such an offer, and so lets the timeout win a tie.
     */
    boolean timesOutWithin(long nanos);

    /**
     * Notes something, from within {@link Primitive#offer}, for {@link Primitive#withdraw} to find.
     *
     * @param attachment a queue node or a timer, for example
     */
    void attach(Object attachment);

    /** {@return what was attached to an offer that has not won, if anything} */
    @Nullable
    Object attachment();
}
