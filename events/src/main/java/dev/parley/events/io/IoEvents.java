package dev.parley.events.io;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.Event;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;

/**
 * Waits for sockets, pipes and processes.
 *
 * <p>A readiness event reads and writes nothing, so losing a choice loses no data. It stays ready for as long as the
 * operation would not block, and every waiter is told; as with a selector, the operation may still find nothing to do.
 * A closed channel is ready, so that the operation reports it; a sync that is waiting notices the close within about
 * 50 ms. The channel must be in non-blocking mode. One shared thread watches all channels, and lets go of each when
 * nobody waits for it.
 */
public final class IoEvents {
    /** A process cannot drop a dependent, so each gets only one. */
    private static final Map<Process, CompletableFuture<Integer>> EXITS =
            Collections.synchronizedMap(new WeakHashMap<>());

    private IoEvents() {}

    /**
     * Describes a wait until a channel has data, or is at its end.
     *
     * @param <C> the kind of channel
     * @param channel the channel
     * @return an event that yields the channel
     */
    public static <C extends SelectableChannel> Event<C> readable(C channel) {
        return new Readiness<>(channel, SelectionKey.OP_READ, "readable");
    }

    /**
     * Describes a wait until a channel has room for a write.
     *
     * @param <C> the kind of channel
     * @param channel the channel
     * @return an event that yields the channel
     */
    public static <C extends SelectableChannel> Event<C> writable(C channel) {
        return new Readiness<>(channel, SelectionKey.OP_WRITE, "writable");
    }

    /**
     * Describes a wait until a server has a connection to accept.
     *
     * @param channel the server
     * @return an event that yields the server
     */
    public static Event<ServerSocketChannel> acceptable(ServerSocketChannel channel) {
        return new Readiness<>(channel, SelectionKey.OP_ACCEPT, "acceptable");
    }

    /**
     * Describes a wait until {@link SocketChannel#finishConnect} has an answer.
     *
     * @param channel a socket on which {@code connect} has been called
     * @return an event that yields the socket
     */
    public static Event<SocketChannel> connectable(SocketChannel channel) {
        return new Readiness<>(channel, SelectionKey.OP_CONNECT, "connectable");
    }

    /**
     * Describes a wait for a process to end. Losing a choice leaves it running.
     *
     * @param process the process
     * @return an event that yields its exit value
     */
    public static Event<Integer> exit(Process process) {
        notNull(process, "exit", "process");
        return Event.guard(() -> process.isAlive()
                ? Event.from(EXITS.computeIfAbsent(
                        process, running -> running.onExit().thenApply(Process::exitValue)))
                : Event.always(process.exitValue()));
    }
}
