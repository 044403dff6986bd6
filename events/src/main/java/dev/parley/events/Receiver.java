package dev.parley.events;

import static dev.parley.handler.internal.wait.Checks.notNull;

import io.vavr.control.Option;
import java.util.List;

/**
 * The receiving end of a channel. Once the channel is closed and drained, every form throws
 * {@link ChannelClosedException}, but for the two that say otherwise.
 *
 * @param <T> the values
 */
public interface Receiver<T> {
    /**
     * Waits for a value.
     *
     * @return the oldest value
     * @throws InterruptedException if interrupted first, in which case nothing was taken
     */
    T receive() throws InterruptedException;

    /**
     * Receives only if that needs no wait. It works in an interrupted thread.
     *
     * @return the oldest value, or none
     */
    Option<T> tryReceive();

    /** {@return a receive, as an event} */
    Event<T> receiveEvent();

    /**
     * Describes a receive of all that is there, buffered or on offer, in one commit. It is ready once there is one.
     *
     * @param max the most to take; positive
     * @return an event that yields a new list of between one and {@code max} values, oldest first
     */
    Event<List<T>> receiveBatchEvent(int max);

    /**
     * Describes a wait for the channel to be closed or failed, which takes nothing. Values may still be buffered.
     *
     * @return the event, which does not throw
     */
    Event<Unit> closedEvent();

    /**
     * Describes a wait for the channel to be closed or failed, and empty, whoever empties it. It takes nothing.
     *
     * @return the event, which does not throw
     */
    Event<Unit> drainedEvent();

    /** {@return how many values are buffered, not counting those that waiting senders hold} */
    int size();

    /**
     * Syncs on {@link #receiveBatchEvent}.
     *
     * @param max the most to take; positive
     * @return between one and {@code max} values, oldest first
     * @throws InterruptedException if interrupted first, in which case nothing was taken
     */
    default List<T> receiveBatch(int max) throws InterruptedException {
        return receiveBatchEvent(max).sync();
    }

    /**
     * Describes a receive for which a plain close is a result. A failed channel still throws.
     *
     * @return an event that yields none once the channel is closed and drained
     */
    default Event<Option<T>> receiveOrClosedEvent() {
        return receiveEvent().<Option<T>>wrap(Option::some).recover(ChannelClosedException.class, closed -> {
            throwIfFailed(closed);
            return Option.none();
        });
    }

    /**
     * Receives until the channel is closed and drained. A failed channel still throws.
     *
     * @param <X> what the action may throw
     * @param action is given each value
     * @throws X if the action does
     * @throws InterruptedException if interrupted while it waits, or between values
     */
    default <X extends Exception> void forEach(ThrowingConsumer<? super T, X> action) throws X, InterruptedException {
        notNull(action, "forEach", "action");
        while (true) {
            T value;
            try {
                value = receive();
            } catch (ChannelClosedException closed) {
                throwIfFailed(closed);
                return;
            }
            action.accept(value);
        }
    }

    private static void throwIfFailed(ChannelClosedException closed) {
        if (closed.getCause() != null) {
            throw closed;
        }
    }
}
