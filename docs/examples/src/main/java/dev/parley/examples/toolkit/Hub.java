package dev.parley.examples.toolkit;

import static dev.parley.events.Unit.UNIT;

import dev.parley.events.ChannelClosedException;
import dev.parley.events.Event;
import dev.parley.events.Receiver;
import dev.parley.events.Unit;
import dev.parley.events.sync.Broadcast;
import dev.parley.events.sync.EventSet;
import dev.parley.events.task.Manager;

/**
 * Passes updates from any number of changing sources to subscribers, none of whom can hold it up.
 *
 * @param <T> an update
 */
public final class Hub<T> implements AutoCloseable {
    private final EventSet<T> sources = new EventSet<>();
    private final Broadcast<T> updates = new Broadcast<>(256, "updates");
    private final Manager<Unit> pump =
            Manager.of("hub", UNIT, state -> forward()).owning(updates).start();

    private Event<Unit> forward() {
        return sources.event()
                .onCommit(updates::trySend)
                .as(UNIT)
                .recover(ChannelClosedException.class, sourceLeft -> UNIT);
    }

    /** The source leaves when it closes, or when the handle removes it. */
    public EventSet.Handle addSource(Receiver<T> source) {
        return sources.add(source.receiveEvent());
    }

    /** A subscriber that falls behind loses its oldest updates, and can count them. */
    public Broadcast.Subscription<T> subscribe() {
        return updates.subscribe(Broadcast.WhenFull.DROP_OLDEST);
    }

    public int sourceCount() {
        return sources.size();
    }

    @Override
    public void close() {
        pump.close();
    }
}
