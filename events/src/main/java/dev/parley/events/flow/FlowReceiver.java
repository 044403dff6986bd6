package dev.parley.events.flow;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.Channel;
import dev.parley.events.ChannelClosedException;
import dev.parley.events.Event;
import dev.parley.events.Offer;
import dev.parley.events.Primitive;
import dev.parley.events.Receiver;
import dev.parley.events.Unit;
import dev.parley.handler.Suspension;
import io.vavr.control.Option;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A subscriber that reads like a channel. It requests as many values as it can hold, and more as they are received, so
 * the publisher never waits and never runs ahead. {@code onComplete} closes the channel and {@code onError} fails it.
 * It has no thread: the requests are made by whoever receives.
 *
 * @param <T> the values
 */
public final class FlowReceiver<T> implements Receiver<T>, Flow.Subscriber<T>, AutoCloseable {
    // Invariants: what is buffered, requested or owed adds up to no more than the capacity. Whoever raises `calls` from
    // zero makes every call on the subscription until it is zero again, so those never overlap or nest.

    private final int capacity;
    private final Channel<T> buffer;
    private final Event<T> receiveEvent;
    private final AtomicReference<Flow.@Nullable Subscription> subscription = new AtomicReference<>();

    /** How many more values there is room for. */
    private final AtomicInteger owed;

    private final AtomicInteger calls = new AtomicInteger();

    /** Set once the subscription is to hear no more: it has ended or been cancelled. */
    private volatile boolean over;

    /** Set by a close. */
    private volatile boolean cancelling;

    /**
     * Makes a subscriber, to be given to one publisher.
     *
     * @param capacity the most values that are requested and not yet received; positive
     */
    public FlowReceiver(int capacity) {
        if (capacity <= 0) {
            throw new IllegalArgumentException("FlowReceiver: the capacity is " + capacity + ", but must be positive");
        }
        this.capacity = capacity;
        owed = new AtomicInteger(capacity);
        buffer = Channel.buffered(capacity, "flow");
        receiveEvent = fromOutside(buffer.receiveEvent().onCommit(value -> received(1)));
    }

    @Override
    public T receive() throws InterruptedException {
        if (Suspension.handled()) {
            return receiveEvent.sync();
        }
        T value = buffer.receive();
        received(1);
        return value;
    }

    @Override
    public Option<T> tryReceive() {
        return buffer.tryReceive().peek(value -> received(1));
    }

    @Override
    public Event<T> receiveEvent() {
        return receiveEvent;
    }

    @Override
    public Event<List<T>> receiveBatchEvent(int max) {
        return fromOutside(buffer.receiveBatchEvent(max).onCommit(batch -> received(batch.size())));
    }

    @Override
    public Event<Unit> closedEvent() {
        return fromOutside(buffer.closedEvent());
    }

    @Override
    public Event<Unit> drainedEvent() {
        return fromOutside(buffer.drainedEvent());
    }

    @Override
    public int size() {
        return buffer.size();
    }

    /** Cancels the subscription and closes the channel. What is buffered can still be received. */
    @Override
    public void close() {
        buffer.close();
        cancelling = true;
        callPublisher();
    }

    @Override
    public void onSubscribe(Flow.Subscription offered) {
        if (subscription.compareAndSet(null, notNull(offered, "onSubscribe", "subscription"))) {
            callPublisher();
        } else {
            offered.cancel();
        }
    }

    @Override
    public void onNext(T value) {
        try {
            if (!buffer.trySend(notNull(value, "onNext", "value"))) {
                buffer.fail(new IllegalStateException("onNext: the publisher sent more than was requested"));
                close();
            }
        } catch (ChannelClosedException expected) {
            // A publisher may go on for a while after a cancel.
        }
    }

    @Override
    public void onError(Throwable failure) {
        notNull(failure, "onError", "failure");
        over = true;
        buffer.fail(failure);
    }

    @Override
    public void onComplete() {
        over = true;
        buffer.close();
    }

    @Override
    public String toString() {
        return buffer.toString();
    }

    private void received(int count) {
        if (isWorthRequesting(owed.addAndGet(count))) {
            callPublisher();
        }
    }

    private boolean isWorthRequesting(int count) {
        return count > capacity / 2;
    }

    private void callPublisher() {
        int pending = calls.getAndIncrement() == 0 ? 1 : 0;
        while (pending != 0) {
            Flow.Subscription current = subscription.get();
            if (current != null && !over) {
                call(current);
            }
            pending = calls.addAndGet(-pending);
        }
    }

    private void call(Flow.Subscription current) {
        try {
            if (cancelling) {
                over = true;
                current.cancel();
            } else if (isWorthRequesting(owed.get())) {
                current.request(owed.getAndSet(0));
            }
        } catch (Throwable brokenPublisher) {
            // The caller may hold a value, which it must still get.
            onError(brokenPublisher);
        }
    }

    private static <R> Event<R> fromOutside(Event<R> event) {
        return Event.choose(event, new Outside<>());
    }

    /** Is never ready, but tells a host on virtual time that the wait depends on something that it does not run. */
    private static final class Outside<R> extends Primitive<R> {
        @Override
        public void offer(Offer<R> offer) {}

        @Override
        public void withdraw(Offer<R> offer) {}

        @Override
        public boolean mayBeReady() {
            return false;
        }

        @Override
        public boolean external() {
            return true;
        }

        @Override
        public String toString() {
            return "its publisher";
        }
    }
}
