package dev.parley.events;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.internal.channel.Buffer;
import dev.parley.events.internal.channel.ChannelImpl;
import java.util.function.Consumer;

/**
 * Passes values, each exactly once and in order, among any number of senders and receivers. Waiters are served in order
 * of arrival. A channel may appear many times in one choice, in both directions; a sync never meets itself.
 *
 * @param <T> the values, never null
 */
public sealed interface Channel<T> extends Sender<T>, Receiver<T> permits ChannelImpl {
    /**
     * Makes a channel with no buffer: a send and a receive commit together.
     *
     * @param <T> the values
     * @return the channel
     */
    static <T> Channel<T> rendezvous() {
        return new ChannelImpl<>(null, null);
    }

    /**
     * Makes a {@link #rendezvous()} channel with a name.
     *
     * @param <T> the values
     * @param name shows in errors, deadlock reports and thread dumps
     * @return the channel
     */
    static <T> Channel<T> rendezvous(String name) {
        return new ChannelImpl<>(null, notNull(name, "rendezvous", "name"));
    }

    /**
     * Makes a channel whose senders wait only while it is full.
     *
     * @param <T> the values
     * @param capacity how many values it holds; zero makes it a rendezvous
     * @return the channel
     */
    static <T> Channel<T> buffered(int capacity) {
        return new ChannelImpl<>(Buffer.bounded(capacity), null);
    }

    /**
     * Makes a {@link #buffered(int)} channel with a name.
     *
     * @param <T> the values
     * @param capacity how many values it holds; zero makes it a rendezvous
     * @param name shows in errors, deadlock reports and thread dumps
     * @return the channel
     */
    static <T> Channel<T> buffered(int capacity, String name) {
        return new ChannelImpl<>(Buffer.bounded(capacity), notNull(name, "buffered", "name"));
    }

    /**
     * Makes a channel whose senders do not wait, until it holds a billion values.
     *
     * @param <T> the values
     * @return the channel
     */
    static <T> Channel<T> unbounded() {
        return new ChannelImpl<>(Buffer.unbounded(), null);
    }

    /**
     * Makes a {@link #unbounded()} channel with a name.
     *
     * @param <T> the values
     * @param name shows in errors, deadlock reports and thread dumps
     * @return the channel
     */
    static <T> Channel<T> unbounded(String name) {
        return new ChannelImpl<>(Buffer.unbounded(), notNull(name, "unbounded", "name"));
    }

    /**
     * Makes a channel whose senders never wait: when it is full, its oldest value makes way.
     *
     * @param <T> the values
     * @param capacity how many values it holds; positive
     * @param onDrop is given each dropped value, as a wrap of the send that dropped it
     * @return the channel
     */
    static <T> Channel<T> dropOldest(int capacity, Consumer<? super T> onDrop) {
        return new ChannelImpl<>(Buffer.dropping(true, capacity, onDrop), null);
    }

    /**
     * Makes a {@link #dropOldest(int, Consumer)} channel with a name.
     *
     * @param <T> the values
     * @param capacity how many values it holds; positive
     * @param onDrop is given each dropped value, as a wrap of the send that dropped it
     * @param name shows in errors, deadlock reports and thread dumps
     * @return the channel
     */
    static <T> Channel<T> dropOldest(int capacity, Consumer<? super T> onDrop, String name) {
        return new ChannelImpl<>(Buffer.dropping(true, capacity, onDrop), notNull(name, "dropOldest", "name"));
    }

    /**
     * Makes a channel whose senders never wait: when it is full, the value being sent is dropped.
     *
     * @param <T> the values
     * @param capacity how many values it holds; positive
     * @param onDrop is given each dropped value, as a wrap of the send that dropped it
     * @return the channel
     */
    static <T> Channel<T> dropNewest(int capacity, Consumer<? super T> onDrop) {
        return new ChannelImpl<>(Buffer.dropping(false, capacity, onDrop), null);
    }

    /**
     * Makes a {@link #dropNewest(int, Consumer)} channel with a name.
     *
     * @param <T> the values
     * @param capacity how many values it holds; positive
     * @param onDrop is given each dropped value, as a wrap of the send that dropped it
     * @param name shows in errors, deadlock reports and thread dumps
     * @return the channel
     */
    static <T> Channel<T> dropNewest(int capacity, Consumer<? super T> onDrop, String name) {
        return new ChannelImpl<>(Buffer.dropping(false, capacity, onDrop), notNull(name, "dropNewest", "name"));
    }

    /** {@return whether the channel has been closed or failed, though it may still hold values} */
    boolean isClosed();
}
