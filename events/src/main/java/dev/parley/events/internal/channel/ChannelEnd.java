package dev.parley.events.internal.channel;

import dev.parley.events.Offer;
import dev.parley.events.Primitive;
import dev.parley.events.Unit;
import dev.parley.events.internal.commit.Branch;
import dev.parley.events.internal.commit.Claimed;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** An event that is ready once a channel is closed, or once it is closed and empty. */
final class ChannelEnd extends Primitive<Unit> {
    private static final BiPredicate<Primitive<?>, ChannelCore> HAS_ENDED = ChannelEnd::isReadyAtEnd;

    private final ChannelCore channel;
    private final boolean drained;

    ChannelEnd(ChannelCore channel, boolean drained) {
        this.channel = channel;
        this.drained = drained;
    }

    /** Adds to those claimed the watchers that have nothing left to wait for. The caller holds the channel's lock. */
    static @Nullable Branch claimWatchers(ChannelCore channel, @Nullable Branch soFar) {
        Branch claimed = soFar;
        for (Branch watcher = channel.watchers; watcher != null; ) {
            Branch behind = watcher.behind(channel.watchers);
            if (watcher.item instanceof ChannelEnd end && end.mayBeReady()) {
                channel.watchers = Branch.remove(channel.watchers, watcher);
                claimed = claim(channel, claimed, watcher, Unit.UNIT);
            }
            watcher = behind;
        }
        return claimed;
    }

    /** Adds a waiter to those claimed, unless the end has also readied a branch that its sync prefers. */
    static @Nullable Branch claim(ChannelCore channel, @Nullable Branch claimed, Branch waiter, Object result) {
        if (waiter.prefers(HAS_ENDED, channel) || !waiter.claim()) {
            return claimed;
        }
        waiter.value = result;
        return Claimed.add(claimed, waiter);
    }

    @Override
    public boolean mayBeReady() {
        return channel.hasEnded(drained);
    }

    @Override
    public void offer(Offer<Unit> offer) {
        channel.lock();
        try {
            if (!mayBeReady()) {
                Branch branch = Branch.of(offer);
                branch.item = this;
                channel.watchers = Branch.append(channel.watchers, branch);
                return;
            }
        } finally {
            channel.unlock();
        }
        offer.commit(Unit.UNIT);
    }

    @Override
    public void withdraw(Offer<Unit> offer) {
        channel.lock();
        try {
            channel.watchers = Branch.remove(channel.watchers, Branch.of(offer));
        } finally {
            channel.unlock();
        }
    }

    @Override
    public String toString() {
        return (drained ? "drained(" : "closed(") + channel + ")";
    }

    private static boolean isReadyAtEnd(Primitive<?> event, ChannelCore channel) {
        return event instanceof ChannelEvent<?> operation
                ? operation.channel == channel
                : event instanceof ChannelEnd end && end.channel == channel && end.mayBeReady();
    }
}
