package dev.parley.handler.internal.wait;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Where a thread finds its record.
 *
 * <p>A platform thread may be a server's, and outlive the application that brought Parley with it. So it holds its
 * record weakly, through the JDK's classes alone, except while the record has a handler or a source that nothing else
 * may remember. Whoever needs any other part of a record holds that record.
 *
 * <p>Invariant: the monitor guards {@code pins}, and the writes to {@code held}.
 */
final class RecordSlot {
    /** Holds a virtual thread's record, or else a platform thread's {@code held}. */
    private static final ThreadLocal<Object> CURRENT = new ThreadLocal<>();

    /** A weak reference to the record, and then the record itself while it is pinned. */
    private final @Nullable Object[] held = new Object[2];

    private final ThreadRecord record;
    private int pins;

    private RecordSlot(ThreadRecord record) {
        this.record = record;
        held[0] = new WeakReference<>(record);
    }

    /** Finds the caller's record, if it has one. */
    @SuppressWarnings("NullAway") // The weak reference is always there.
    static @Nullable ThreadRecord find() {
        Object found = CURRENT.get();
        return (ThreadRecord) (found instanceof Object[] held ? ((WeakReference<?>) held[0]).get() : found);
    }

    /** Gives the caller a record. Returns the slot in which to pin it, if it needs one. */
    static @Nullable RecordSlot bind(ThreadRecord record) {
        RecordSlot slot = Thread.currentThread().isVirtual() ? null : new RecordSlot(record);
        CURRENT.set(slot == null ? record : slot.held);
        return slot;
    }

    /** Adds to the number of reasons for the thread to keep its record. */
    synchronized void pin(int change) {
        pins += change;
        held[1] = pins > 0 ? record : null;
    }
}
