package dev.parley.events.internal.channel;

import dev.parley.events.Unit;
import dev.parley.handler.internal.wait.Checks;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A channel's ring of values. Every field is guarded by the channel's lock; a look without it is only a hint. */
public final class Buffer {
    private static final int MAX_CAPACITY = 1 << 30;

    /** A ring starts no larger than this, and doubles as it fills. */
    private static final int FIRST_SIZE = 64;

    private static final int FIRST_SIZE_IF_UNBOUNDED = 8;
    private static final int LONGEST_STAY_AWAY = 8;

    /** A waiter lets its partner run for at most so many values, and so many times as many as it last took. */
    private static final int LONGEST_RUN = 64;

    private static final int RUN_GROWTH = 8;
    private static final int SPINS_PER_VALUE = 2;

    /** A ring that has grown keeps no more than this many slots once it is empty. */
    private static final int KEPT = 1024;

    private final int capacity;

    /** The first ring, which is kept so that going back to it cannot fail for lack of memory. */
    private final @Nullable Object[] resting;

    private final boolean dropsOldest;
    private final @Nullable Consumer<Object> onDrop;
    private @Nullable Object[] slots;
    private int head;
    private int count;

    /** Counts up to the longest run. */
    private byte takenSinceWait;

    /** Made when values first come in runs. */
    private @Nullable Pace pace;

    /** What a send yields when it made the buffer drop a value. */
    record Dropped(Object value, Consumer<Object> onDrop) {}

    private Buffer(int capacity, boolean dropsOldest, @Nullable Consumer<Object> onDrop) {
        this.capacity = Math.min(capacity, MAX_CAPACITY);
        this.resting = new Object[capacity >= MAX_CAPACITY ? FIRST_SIZE_IF_UNBOUNDED : Math.min(capacity, FIRST_SIZE)];
        this.dropsOldest = dropsOldest;
        this.onDrop = onDrop;
        this.slots = resting;
    }

    /** Makes a buffer that blocks senders when full, or none for a capacity of zero. */
    public static @Nullable Buffer bounded(int capacity) {
        if (capacity < 0) {
            throw new IllegalArgumentException("buffered: the capacity is " + capacity + ", but must not be negative");
        }
        return capacity == 0 ? null : new Buffer(capacity, false, null);
    }

    /** Makes a buffer that grows as needed. */
    public static Buffer unbounded() {
        return new Buffer(MAX_CAPACITY, false, null);
    }

    /** Makes a buffer that drops its oldest or newest value when full. */
    @SuppressWarnings("unchecked") // It holds only the channel's values.
    public static Buffer dropping(boolean oldest, int capacity, Consumer<?> onDrop) {
        String operation = oldest ? "dropOldest" : "dropNewest";
        if (capacity <= 0) {
            throw new IllegalArgumentException(operation + ": the capacity is " + capacity + ", but must be positive");
        }
        Checks.notNull(onDrop, operation, "callback");
        return new Buffer(capacity, oldest, (Consumer<Object>) onDrop);
    }

    int size() {
        return count;
    }

    /** Gives how many spins a contender for the lock should leave its holder alone: the smaller the ring, the fewer. */
    int stayAway() {
        return Math.clamp(capacity / 3, 1, LONGEST_STAY_AWAY);
    }

    /** Makes a plain operation's branch. It gives its partner a head start that grows with the last run of values. */
    PlainWait newWait(ChannelCore channel, boolean sending) {
        int worthWaitingFor = Math.min(capacity, LONGEST_RUN);
        if (!sending) {
            worthWaitingFor = Math.min(worthWaitingFor, RUN_GROWTH * takenSinceWait);
            takenSinceWait = 0;
        }
        if (worthWaitingFor <= 1) {
            return new PlainWait(channel);
        }
        if (pace == null) {
            pace = new Pace();
        }
        return pace.new Rest(channel, this, SPINS_PER_VALUE * worthWaitingFor);
    }

    void countWait() {
        if (pace != null) {
            pace.countWait();
        }
    }

    boolean drops() {
        return onDrop != null;
    }

    boolean accepts() {
        return count < capacity || drops();
    }

    /** Grows if the next put needs it. This comes before the claim, so that running out of memory loses nothing. */
    void reserve() {
        if (count == slots.length && count < capacity) {
            grow();
        }
    }

    private void grow() {
        @Nullable Object[] grown = new Object[(int) Math.min(2L * count, capacity)];
        System.arraycopy(slots, head, grown, 0, count - head);
        System.arraycopy(slots, 0, grown, count - head, head);
        slots = grown;
        head = 0;
        Arrays.fill(resting, null);
    }

    /** Adds a value, and gives what the send yields. */
    Object put(Object value) {
        if (onDrop != null && count == capacity) {
            return new Dropped(dropsOldest ? passThrough(value) : value, onDrop);
        }
        slots[slot(count)] = value;
        count++;
        return Unit.UNIT;
    }

    Object take() {
        takenSinceWait = (byte) Math.min(takenSinceWait + 1, LONGEST_RUN);
        Object value = removeOldest();
        if (count == 0 && slots.length > KEPT) {
            slots = resting;
            head = 0;
        }
        return value;
    }

    /** Gives what {@link #passThrough} would. */
    @SuppressWarnings("NullAway") // It is not empty.
    Object oldestOr(Object value) {
        return count == 0 ? value : slots[head];
    }

    /** Adds a value and takes the oldest, which may be that one. */
    Object passThrough(Object value) {
        if (count == 0) {
            return value;
        }
        Object oldest = removeOldest();
        slots[slot(count++)] = value;
        return oldest;
    }

    @SuppressWarnings("NullAway") // The caller has seen that it is not empty.
    private Object removeOldest() {
        Object value = slots[head];
        int next = slot(1);
        slots[head] = null;
        head = next;
        count--;
        return value;
    }

    private int slot(int offset) {
        int slot = head + offset;
        return slot >= slots.length ? slot - slots.length : slot;
    }
}
