package dev.parley.events.internal.channel;

import dev.parley.events.internal.commit.Branch;

/** The one branch of a plain send or receive that has to queue. */
non-sealed class PlainWait extends Branch implements Pending {
    private final ChannelCore channel;

    PlainWait(ChannelCore channel) {
        super(null);
        this.channel = channel;
    }

    @Override
    public final String operation() {
        return channel.operation(item != null);
    }

    @Override
    public final boolean named() {
        return channel.isNamed();
    }
}
