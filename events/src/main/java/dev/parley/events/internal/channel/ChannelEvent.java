package dev.parley.events.internal.channel;

import dev.parley.events.Offer;
import dev.parley.events.internal.commit.Branch;
import dev.parley.events.internal.plan.ChannelOperation;
import org.jspecify.annotations.Nullable;

/**
 * A send or a receive, as an event.
 *
 * @param <T> what the event yields
 */
final class ChannelEvent<T> extends ChannelOperation<T> {
    final ChannelImpl<?> channel;

    /** What to send, or null to receive. */
    private final @Nullable Object item;

    private final int most;

    ChannelEvent(ChannelImpl<?> channel, @Nullable Object item, int most) {
        this.channel = channel;
        this.item = item;
        this.most = most;
    }

    @Override
    public boolean isNamed() {
        return channel.isNamed();
    }

    @Override
    public @Nullable Object performUnplanned(long nanos) throws InterruptedException {
        return most == 1 ? channel.perform(item, nanos) : null;
    }

    @Override
    public boolean mayBeReady() {
        return channel.mayBeReady(item != null);
    }

    @Override
    public void offer(Offer<T> offer) {
        channel.exchange(item, Branch.of(offer), most, true);
    }

    @Override
    public void withdraw(Offer<T> offer) {
        channel.withdraw(item != null, Branch.of(offer));
    }

    @Override
    public String toString() {
        return channel.operation(item != null);
    }
}
