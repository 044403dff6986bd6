package dev.parley.events.sync;

import static dev.parley.events.Unit.UNIT;
import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.ChannelClosedException;
import dev.parley.events.Event;
import dev.parley.events.Receiver;
import dev.parley.events.Sender;
import dev.parley.events.Unit;
import dev.parley.events.internal.commit.Monitor;
import dev.parley.events.internal.commit.Monitor.Operation;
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
    // Invariants: the monitor guards every mutable field, the subscriptions' too. A subscription is in the list, at its
    // index, until it ends. `holdingUp` counts those in the list that are full and make senders wait.

    private final Monitor monitor;
    private final int defaultCapacity;
    private final Operation<Unit> send;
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
        Object refusal(Operation<?> operation, String remedy) {
            return Monitor.refusal(() -> new ChannelClosedException(operation + " found " + why + remedy, cause));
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
        monitor = new Monitor(notNull(name, "Broadcast", "name"));
        send = new Send();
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
        monitor.lock();
        try {
            subscription.end = end;
            if (end == null) {
                subscription.index = subscriptions.size();
                subscriptions.add(subscription);
            }
        } finally {
            monitor.unlock();
        }
        return subscription;
    }

    /**
     * Counts the subscriptions that have not ended.
     *
     * @return the count a moment ago
     */
    public int subscribers() {
        monitor.lock();
        try {
            return subscriptions.size();
        } finally {
            monitor.unlock();
        }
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
        return monitor.toString();
    }

    private void end(End reason) {
        monitor.lockToServe();
        try {
            if (end == null) {
                end = reason;
                while (!subscriptions.isEmpty()) {
                    subscriptions.getLast().end(reason);
                }
            }
        } finally {
            monitor.serveAndUnlock();
        }
    }

    private static int positive(int number, String what) {
        if (number <= 0) {
            throw new IllegalArgumentException(what + " is " + number + ", but must be positive");
        }
        return number;
    }

    private final class Send extends Operation<Unit> {
        Send() {
            super(monitor, "send");
        }

        @Override
        protected boolean ready() {
            return holdingUp == 0;
        }

        @Override
        protected boolean isOver() {
            return end != null;
        }

        @Override
        @SuppressWarnings("unchecked") // Only a T is ever sent.
        protected Object apply(Object value) {
            if (end != null) {
                return end.refusal(this, "; the value was not sent. Close a broadcast only after its last send.");
            }
            // Backwards, since the last subscription takes the place of one that ends.
            for (int i = subscriptions.size() - 1; i >= 0; i--) {
                subscriptions.get(i).deliver((T) value);
            }
            return UNIT;
        }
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
        private final Receive receive;
        private final Operation<Unit> closed;
        private final Operation<Unit> drained;
        private int index;
        private long dropped;
        private @Nullable End end;

        private Subscription(Broadcast<T> broadcast, int capacity, WhenFull whenFull) {
            this.broadcast = broadcast;
            this.capacity = capacity;
            this.whenFull = whenFull;
            this.receive = new Receive();
            this.closed = new Ended("closed", Integer.MAX_VALUE);
            this.drained = new Ended("drained", 0);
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
            broadcast.monitor.lock();
            try {
                return buffer.size();
            } finally {
                broadcast.monitor.unlock();
            }
        }

        /**
         * Counts the values that {@link WhenFull#DROP_OLDEST} has cost this subscriber.
         *
         * @return the count a moment ago
         */
        public long dropped() {
            broadcast.monitor.lock();
            long count = dropped;
            broadcast.monitor.unlock();
            return count;
        }

        /** Unsubscribes, which frees the senders that it held up. What is buffered can still be received. */
        @Override
        public void close() {
            End reason = new End("the subscription closed", null);
            broadcast.monitor.lockToServe();
            try {
                if (end == null) {
                    end(reason);
                }
            } finally {
                broadcast.monitor.serveAndUnlock();
            }
        }

        @Override
        public String toString() {
            return "subscription to " + broadcast;
        }

        @SuppressWarnings("unchecked") // Single and batch receives share one queue; the argument says which it is.
        private <R> Operation<R> receiving() {
            return (Operation<R>) receive;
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
            receive.signal();
            closed.signal();
            drained.signal();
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

        private final class Ended extends Operation<Unit> {
            private final int mostLeft;

            Ended(String name, int mostLeft) {
                super(broadcast.monitor, name);
                this.mostLeft = mostLeft;
            }

            @Override
            protected boolean ready() {
                return end != null && buffer.size() <= mostLeft;
            }

            @Override
            protected boolean isOver() {
                return ready();
            }

            @Override
            protected Object apply(Object none) {
                return UNIT;
            }
        }

        private final class Receive extends Operation<Object> {
            Receive() {
                super(broadcast.monitor, "receive");
            }

            @Override
            protected boolean ready() {
                return !buffer.isEmpty() || end != null;
            }

            @Override
            protected boolean isOver() {
                return end != null && buffer.isEmpty();
            }

            @Override
            protected Object apply(Object most) {
                if (end != null && buffer.isEmpty()) {
                    return end.refusal(
                            this,
                            end.cause == null
                                    ? " and drained. Use receiveOrClosedEvent or forEach to read to the end."
                                    : ".");
                }
                stopHoldingUp();
                if (end != null) {
                    drained.signal();
                }
                if (!(most instanceof Integer max)) {
                    return buffer.removeFirst();
                }
                List<T> batch = new ArrayList<>(Math.min(max, buffer.size()));
                while (batch.size() < max && !buffer.isEmpty()) {
                    batch.add(buffer.removeFirst());
                }
                return batch;
            }
        }
    }
}
