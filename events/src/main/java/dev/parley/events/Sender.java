package dev.parley.events;

/**
 * The sending end of a channel. Every form refuses null, and throws {@link ChannelClosedException}, with the value not
 * taken, once the channel is closed.
 *
 * @param <T> the values
 */
public interface Sender<T> extends AutoCloseable {
    /**
     * Waits until a receiver or the buffer takes the value.
     *
     * @param value what to send
     * @throws InterruptedException if interrupted first, in which case nothing was sent
     */
    void send(T value) throws InterruptedException;

    /**
     * Sends only if that needs no wait. It works in an interrupted thread.
     *
     * @param value what to send
     * @return whether the value was taken
     */
    boolean trySend(T value);

    /**
     * Describes a send.
     *
     * @param value what each sync that commits to the event sends
     * @return the event
     */
    Event<Unit> sendEvent(T value);

    /** Refuses waiting and later senders. Receivers still get what is buffered. Closing twice is harmless. */
    @Override
    void close();

    /**
     * Closes the channel so that, once it is drained, every form of receive throws with this cause. It does nothing to
     * a channel that is closed already.
     *
     * @param cause why
     */
    void fail(Throwable cause);
}
