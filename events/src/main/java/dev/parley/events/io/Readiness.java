package dev.parley.events.io;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.Offer;
import dev.parley.events.Primitive;
import dev.parley.handler.Cancel;
import dev.parley.handler.internal.wait.SystemEnvironment;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;

/**
 * An event that is ready while one operation on a channel would not block.
 *
 * @param <C> the kind of channel
 */
final class Readiness<C extends SelectableChannel> extends Primitive<C> {
    private final C channel;
    private final int operation;
    private final String name;

    Readiness(C channel, int operation, String name) {
        this.channel = notNull(channel, name, "channel");
        this.operation = operation;
        this.name = name;
        if ((channel.validOps() & operation) == 0) {
            throw new IllegalArgumentException(
                    this + ": this kind of channel is never " + name + ". For a server socket, use acceptable.");
        }
    }

    @Override
    public void offer(Offer<C> offer) {
        boolean connecting = channel instanceof SocketChannel socket && socket.isConnectionPending();
        if (channel.isOpen() && channel.isBlocking()) {
            throw new IllegalStateException(
                    this + " found the channel in blocking mode. Call configureBlocking(false) first.");
        }
        // A selector never reports an operation that does not suit the state of the connection, and spins instead.
        if (connecting && operation != SelectionKey.OP_CONNECT) {
            throw new IllegalStateException(
                    this + " found the socket still connecting. Wait for connectable, and call finishConnect.");
        }
        if ((!connecting && operation == SelectionKey.OP_CONNECT) || SystemEnvironment.isReady(channel, operation)) {
            offer.commit(channel);
        } else {
            offer.attach(SystemEnvironment.whenReady(channel, operation, () -> offer.commit(channel)));
        }
    }

    @Override
    public void withdraw(Offer<C> offer) {
        if (offer.attachment() instanceof Cancel watch) {
            watch.tryCancel();
        }
    }

    @Override
    public boolean external() {
        return true;
    }

    @Override
    public String toString() {
        return name + "(" + channel + ")";
    }
}
