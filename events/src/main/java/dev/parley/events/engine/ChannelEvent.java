package dev.parley.events.engine;

import dev.parley.events.Offer;
import dev.parley.events.Primitive;
import org.jspecify.annotations.Nullable;

/**
 * A send or a receive, as an event.
 *
 * @param <T> what the event yields
 */
final class ChannelEvent<T> extends Primitive<T> {
    final ChannelEnds<?> channel;

    /** What to send, or null to receive. */
    final @Nullable Object item;

    final int most;

    ChannelEvent(ChannelEnds<?> channel, @Nullable Object item, int most) {
        this.channel = channel;
        this.item = item;
        this.most = most;
    }

    @Override
    public boolean mayBeReady() {
        return channel.mayBeReady(item != null);
    }

    @Override
    public void offer(Offer<T> offer) {
        channel.exchange(item, (Branch) offer, most);
    }

    @Override
    public void withdraw(Offer<T> offer) {
        channel.withdraw(item != null, (Branch) offer);
    }

    @Override
    public String toString() {
        return channel.operation(item != null);
    }
}
