package dev.parley.events.sync;

import static dev.parley.events.Unit.UNIT;
import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.ChannelClosedException;
import dev.parley.events.Event;
import dev.parley.events.OfferLock;
import dev.parley.events.OfferQueue;
import dev.parley.events.Receiver;
import dev.parley.events.Sender;
import dev.parley.events.Unit;
import io.vavr.control.Option;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives each value to every subscriber, all in the same order. A send is one commit: it reaches all who are subscribed
 * at that moment, or none. With no subscribers it succeeds, and the value goes nowhere.
 *
 * <p>Each subscriber has a bounded buffer. By default nothing is lost: a send waits while any buffer is full, as on a
 * buffered channel, so close a subscription that is no longer read. A subscriber that must not hold the others up
 * chooses another {@link WhenFull}.
 *
 * @param <T> the values, never null
 */
public final class Broadcast<T> implements Sender<T> {
    // Invariants: the lock guards every mutable field, the subscriptions' too. A subscription is in the list, at its
    // index, until it ends. `holdingUp` counts those in the list that are full and make senders wait.

    private final OfferLock lock = new OfferLock();
    private final String name;
    private final int defaultCapacity;
    private final OfferQueue<T, Unit> send;
    private final List<Subscription<T>> subscriptions = new ArrayList<>();
    private int holdingUp;
    private @Nullable End end;

    /** What a send does about a subscriber whose buffer is full. */
    public enum WhenFull {
        /** It waits for room, and meanwhile reaches nobody. */
        WAIT,
        /** It drops that subscriber's oldest value, which {@link Subscription#dropped} counts. */
        DROP_OLDEST,
        /** It ends the subscription, whose every form of receive throws once the buffer is drained. */
        DISCONNECT
    }

    /** Why a broadcast or a subscription has ended. */
    private record End(String why, @Nullable Throwable cause) {
        void refuse(OfferQueue<?, ?> operation, String remedy) {
            operation.fail(() -> new ChannelClosedException(operation + " found " + why + remedy, cause));
        }
    }

    /**
     * Makes a broadcast.
     *
     * @param capacity how many values a subscriber's buffer holds, unless it says otherwise; positive
     */
    public Broadcast(int capacity) {
        this(capacity, "broadcast");
    }

    /**
     * Makes a broadcast with a name.
     *
     * @param capacity how many values a subscriber's buffer holds, unless it says otherwise; positive
     * @param name shows in errors and deadlock reports
     */
    public Broadcast(int capacity, String name) {
        defaultCapacity = positive(capacity, "Broadcast: the capacity");
        this.name = notNull(name, "Broadcast", "name");
        send = new OfferQueue<>(lock, "send(" + name + ")", any -> holdingUp == 0 && end == null, this::deliver);
    }

    /**
     * Subscribes to every value sent from now on. Senders wait while this subscriber's buffer is full.
     *
     * @return the subscription, which has ended already if the broadcast has
     */
    public Subscription<T> subscribe() {
        return subscribe(WhenFull.WAIT);
    }

    /**
     * Subscribes to the values sent from now on.
     *
     * @param whenFull what a send does if this subscriber's buffer is full
     * @return the subscription, which has ended already if the broadcast has
     */
    public Subscription<T> subscribe(WhenFull whenFull) {
        return subscribe(defaultCapacity, whenFull);
    }

    /**
     * Subscribes with a buffer of another size.
     *
     * @param capacity how many values the buffer holds; positive
     * @param whenFull what a send does if it is full
     * @return the subscription, which has ended already if the broadcast has
     */
    public Subscription<T> subscribe(int capacity, WhenFull whenFull) {
        Subscription<T> subscription = new Subscription<>(
                this, positive(capacity, "subscribe: the capacity"), notNull(whenFull, "subscribe", "policy"));
        lock.run(() -> {
            subscription.index = subscriptions.size();
            subscriptions.add(subscription);
            if (end != null) {
                subscription.end(end);
            }
        });
        return subscription;
    }

    /** {@return how many subscriptions have not ended} */
    public int subscribers() {
        return lock.call(subscriptions::size);
    }

    @Override
    public void send(T value) throws InterruptedException {
        send.perform(notNull(value, "send", "value"));
    }

    @Override
    public boolean trySend(T value) {
        return send.poll(notNull(value, "trySend", "value")).isDefined();
    }

    @Override
    public Event<Unit> sendEvent(T value) {
        return send.event(notNull(value, "sendEvent", "value"));
    }

    @Override
    public void close() {
        end(new End("the broadcast closed", null));
    }

    @Override
    public void fail(Throwable cause) {
        end(new End("the broadcast failed, for the cause below", notNull(cause, "fail", "cause")));
    }

    @Override
    public String toString() {
        return name;
    }

    private void end(End reason) {
        lock.run(() -> {
            if (end == null) {
                end = reason;
                reason.refuse(send, "; the value was not sent. Close a broadcast only after its last send.");
                while (!subscriptions.isEmpty()) {
                    subscriptions.getLast().end(reason);
                }
            }
        });
    }

    private Unit deliver(T value) {
        // Backwards, since the last subscription takes the place of one that ends.
        for (int i = subscriptions.size() - 1; i >= 0; i--) {
            subscriptions.get(i).deliver(value);
        }
        return UNIT;
    }

    private static int positive(int number, String what) {
        if (number <= 0) {
            throw new IllegalArgumentException(what + " is " + number + ", but must be positive");
        }
        return number;
    }

    /**
     * One subscriber's end of a broadcast. It reads like a channel, which closes or fails when the broadcast does.
     *
     * @param <T> the values
     */
    public static final class Subscription<T> implements Receiver<T>, AutoCloseable {
        private final Broadcast<T> broadcast;
        private final int capacity;
        private final WhenFull whenFull;
        private final ArrayDeque<T> buffer = new ArrayDeque<>();

        /** Single and batch receives share one queue. Each brings the most to take, or a unit for a single value. */
        private final OfferQueue<Object, Object> receive;

        private final OfferQueue<Unit, Unit> closed;
        private final OfferQueue<Unit, Unit> drained;
        private int index;
        private long dropped;
        private @Nullable End end;

        private Subscription(Broadcast<T> broadcast, int capacity, WhenFull whenFull) {
            this.broadcast = broadcast;
            this.capacity = capacity;
            this.whenFull = whenFull;
            this.receive = new OfferQueue<>(
                    broadcast.lock, "receive(" + broadcast + ")", any -> !buffer.isEmpty(), this::take);
            this.closed = new OfferQueue<>(broadcast.lock, "closed(" + broadcast + ")", any -> false, unit -> unit);
            this.drained = new OfferQueue<>(broadcast.lock, "drained(" + broadcast + ")", any -> false, unit -> unit);
        }

        @Override
        public T receive() throws InterruptedException {
            return this.<T>receiving().perform(UNIT);
        }

        @Override
        public Option<T> tryReceive() {
            return this.<T>receiving().poll(UNIT);
        }

        @Override
        public Event<T> receiveEvent() {
            return this.<T>receiving().event(UNIT);
        }

        @Override
        public Event<List<T>> receiveBatchEvent(int max) {
            return this.<List<T>>receiving().event(positive(max, "receiveBatch: the most to take"));
        }

        @Override
        public Event<Unit> closedEvent() {
            return closed.event(UNIT);
        }

        @Override
        public Event<Unit> drainedEvent() {
            return drained.event(UNIT);
        }

        @Override
        public int size() {
            return broadcast.lock.call(buffer::size);
        }

        /** {@return how many values {@link WhenFull#DROP_OLDEST} has cost this subscriber} */
        public long dropped() {
            return broadcast.lock.call(() -> dropped);
        }

        /** Unsubscribes, which frees the senders that it held up. What is buffered can still be received. */
        @Override
        public void close() {
            End reason = new End("the subscription closed", null);
            broadcast.lock.run(() -> {
                if (end == null) {
                    end(reason);
                }
            });
        }

        @Override
        public String toString() {
            return "subscription to " + broadcast;
        }

        @SuppressWarnings("unchecked") // The argument says what it yields.
        private <R> OfferQueue<Object, R> receiving() {
            return (OfferQueue<Object, R>) receive;
        }

        private void deliver(T value) {
            if (buffer.size() == capacity) {
                if (whenFull == WhenFull.DISCONNECT) {
                    end(new End(
                            "the subscriber disconnected",
                            new IllegalStateException("It fell more than " + capacity
                                    + " values behind. Receive sooner, or subscribe with a larger buffer.")));
                    return;
                }
                buffer.removeFirst();
                dropped++;
            }
            buffer.addLast(value);
            if (holdsUp()) {
                broadcast.holdingUp++;
            }
            receive.signal();
        }

        private void end(End reason) {
            stopHoldingUp();
            end = reason;
            Subscription<T> last = broadcast.subscriptions.removeLast();
            if (last != this) {
                last.index = index;
                broadcast.subscriptions.set(index, last);
            }
            reason.refuse(
                    receive,
                    reason.cause == null
                            ? " and drained. Use receiveOrClosedEvent or forEach to read to the end."
                            : ".");
            closed.end(UNIT);
            noteIfDrained();
        }

        private Object take(Object most) {
            stopHoldingUp();
            Object taken = most instanceof Integer max ? takeUpTo(max) : buffer.removeFirst();
            noteIfDrained();
            return taken;
        }

        private List<T> takeUpTo(int max) {
            List<T> batch = new ArrayList<>(Math.min(max, buffer.size()));
            while (batch.size() < max && !buffer.isEmpty()) {
                batch.add(buffer.removeFirst());
            }
            return batch;
        }

        private void noteIfDrained() {
            if (end != null && buffer.isEmpty()) {
                drained.end(UNIT);
            }
        }

        private boolean holdsUp() {
            return whenFull == WhenFull.WAIT && end == null && buffer.size() == capacity;
        }

        /** Comes just before a value is taken or the subscription ends. */
        private void stopHoldingUp() {
            if (holdsUp() && --broadcast.holdingUp == 0) {
                broadcast.send.signal();
            }
        }
    }
}
