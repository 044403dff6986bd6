package dev.parley.events.flow;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.Receiver;
import dev.parley.events.sync.Broadcast;
import java.util.concurrent.Flow;

/** Turns channels into publishers, and publishers into channels. */
public final class Flows {
    private Flows() {}

    /**
     * Publishes what a channel holds. A value is received only against demand, and each that is received reaches
     * {@code onNext}, so cancelling loses none. Several subscribers share the values out, as several receivers would.
     * A close becomes {@code onComplete}, and a failure {@code onError}, once the channel is drained, with or
     * without demand.
     *
     * <p>Each subscriber is called from a task of its own, where it may wait.
     *
     * @param <T> the values
     * @param source the channel, which a cancel leaves open
     * @return the publisher
     */
    public static <T> Flow.Publisher<T> publisher(Receiver<? extends T> source) {
        notNull(source, "Flows.publisher", "source");
        return subscriber -> new Pump<T>(source, notNull(subscriber, "subscribe", "subscriber"), () -> {}).start();
    }

    /**
     * Publishes a broadcast, so that each subscriber gets every value sent after it subscribed. One that requests too
     * little holds the senders up, until it cancels.
     *
     * @param <T> the values
     * @param source the broadcast
     * @return the publisher, which is otherwise like {@link #publisher(Receiver)}
     */
    public static <T> Flow.Publisher<T> publisher(Broadcast<? extends T> source) {
        notNull(source, "Flows.publisher", "source");
        return subscriber -> {
            notNull(subscriber, "subscribe", "subscriber");
            Broadcast.Subscription<? extends T> own = source.subscribe();
            new Pump<T>(own, subscriber, own::close).start();
        };
    }

    /**
     * Subscribes to a publisher, and reads it as a channel.
     *
     * @param <T> the values
     * @param publisher the publisher
     * @param capacity the most values that are requested and not yet received; positive
     * @return the receiver; closing it cancels the subscription
     */
    public static <T> FlowReceiver<T> subscribe(Flow.Publisher<? extends T> publisher, int capacity) {
        notNull(publisher, "Flows.subscribe", "publisher");
        FlowReceiver<T> receiver = new FlowReceiver<>(capacity);
        publisher.subscribe(receiver);
        return receiver;
    }
}
