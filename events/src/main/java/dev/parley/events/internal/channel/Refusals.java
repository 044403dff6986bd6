package dev.parley.events.internal.channel;

import dev.parley.events.ChannelClosedException;
import dev.parley.events.internal.plan.Failure;
import org.jspecify.annotations.Nullable;

/** What each side's operations yield once a channel is closed. */
record Refusals(Failure send, Failure receive) {
    Refusals(ChannelCore channel, @Nullable Throwable cause) {
        this(refusal(channel, true, cause), refusal(channel, false, cause));
    }

    Failure of(boolean sending) {
        return sending ? send : receive;
    }

    private static Failure refusal(ChannelCore channel, boolean sending, @Nullable Throwable cause) {
        String why = cause == null ? " found the channel closed" : " found the channel failed, for the cause below";
        String remedy = sending
                ? "; the value was not sent. Close a channel only after its last send."
                : cause == null ? " and drained. Use receiveOrClosedEvent or forEach to read to the end." : ".";
        return new Failure(() -> new ChannelClosedException(channel.operation(sending) + why + remedy, cause));
    }
}
