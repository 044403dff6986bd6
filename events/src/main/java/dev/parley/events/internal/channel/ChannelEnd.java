package dev.parley.events.internal.channel;

import dev.parley.events.Offer;
import dev.parley.events.Primitive;
import dev.parley.events.Unit;
import dev.parley.events.internal.commit.Branch;

/** An event that is ready once a channel is closed, or once it is closed and empty. */
final class ChannelEnd extends Primitive<Unit> {
    final ChannelCore channel;
    private final boolean drained;

    ChannelEnd(ChannelCore channel, boolean drained) {
        this.channel = channel;
        this.drained = drained;
    }

    @Override
    public boolean mayBeReady() {
        return channel.hasEnded(drained);
    }

    @Override
    public void offer(Offer<Unit> offer) {
        channel.watch((Branch) offer, drained);
    }

    @Override
    public void withdraw(Offer<Unit> offer) {
        channel.unwatch((Branch) offer);
    }

    @Override
    public String toString() {
        return (drained ? "drained(" : "closed(") + channel + ")";
    }
}
