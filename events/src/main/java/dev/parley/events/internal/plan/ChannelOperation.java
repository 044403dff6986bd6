package dev.parley.events.internal.plan;

import dev.parley.events.Primitive;
import org.jspecify.annotations.Nullable;

/**
 * A send or a receive, as the engine knows it. It is the usual kind of leaf, and gets some short cuts.
 *
 * @param <T> what the event yields
 */
public abstract class ChannelOperation<T> extends Primitive<T> {
    /** Tells whether its channel has a name, and so should show in a thread dump. */
    public abstract boolean isNamed();

    /** Performs the operation with no plan, for so long. Gives null, having done nothing, if it needs one. */
    public abstract @Nullable Object performUnplanned(long nanos) throws InterruptedException;
}
