package dev.parley.examples.toolkit;

import dev.parley.events.Channel;
import dev.parley.events.ChannelClosedException;
import dev.parley.events.Event;
import dev.parley.events.task.Manager;
import dev.parley.events.task.Reply;
import io.vavr.collection.List;
import java.util.function.Consumer;

/**
 * Lends out connections. A client may give up on a checkout at any moment, and no connection is lost.
 *
 * @param <C> a connection
 */
public final class ConnectionPool<C> implements AutoCloseable {
    private final Channel<Reply<C>> checkouts = Channel.rendezvous("checkouts");
    private final Channel<C> returns = Channel.unbounded("returns");
    private final Consumer<C> disconnect;
    private final Manager<List<C>> manager;

    public ConnectionPool(Iterable<C> connections, Consumer<C> disconnect) {
        this.disconnect = disconnect;
        manager = Manager.of("pool", List.ofAll(connections), this::step)
                .onStop(this::disconnectAll)
                .owning(checkouts)
                .inline();
    }

    public Event<C> checkoutEvent() {
        return manager.ask(checkouts, reply -> reply);
    }

    private Event<List<C>> step(List<C> idle) {
        return Event.choose(
                returns.receiveEvent().wrap(idle::prepend),
                Event.when(!idle.isEmpty(), () -> checkouts.receiveEvent().wrap(reply -> lend(idle, reply))));
    }

    private List<C> lend(List<C> idle, Reply<C> reply) {
        return reply.send(idle.head()) ? idle.tail() : idle;
    }

    public void checkIn(C connection) {
        try {
            returns.trySend(connection);
        } catch (ChannelClosedException poolClosed) {
            disconnect.accept(connection);
        }
    }

    private void disconnectAll(List<C> idle) throws InterruptedException {
        returns.close();
        idle.forEach(disconnect);
        returns.forEach(disconnect::accept);
    }

    /** Refuses waiting clients, and disconnects each connection now or when it comes back. */
    @Override
    public void close() {
        manager.close();
    }
}
