package dev.parley.events.internal.channel;

import dev.parley.events.Unit;
import dev.parley.handler.internal.wait.Handles;
import dev.parley.handler.internal.wait.SpinLock;
import dev.parley.handler.internal.wait.WaitingPolicy;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Room beside a rendezvous channel's lock for one sender and one receiver, while they spin. A hand-off through a slot
 * moves one cache line between cores, where one through a queued branch moves two.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>A slot goes from free to occupied to served under the lock. Only its occupant frees it: a served one at any
 *       time, any other under the lock.
 *   <li>An occupant is a plain send or receive that nothing else can decide, so serving it needs no claim and no
 *       wake-up. It leaves before it waits for one.
 * </ul>
 */
abstract class SpinSlots extends SpinLock {
    private static final VarHandle SENDER = Handles.field(MethodHandles.lookup(), "sender", Object.class);
    private static final VarHandle RECEIVER = Handles.field(MethodHandles.lookup(), "receiver", Object.class);

    /** Stands for an occupant's lack of a value: a receiver has none yet, and a served sender has none left. */
    private static final Object EMPTY_HANDED = new Object();

    /** A look any sooner would take the cache line away between a partner's two holds of the lock. */
    private static final int HEAD_START = 2;

    // What each occupant holds, or null if the slot is free. Release stores are enough, since nobody sleeps on them.
    private volatile @Nullable Object sender;
    private volatile @Nullable Object receiver;

    /** One stay at a slot, which is ready once it has been served. */
    record Stay(SpinSlots slots, boolean sending) implements Pending, WaitingPolicy.Probe {
        @Override
        public boolean isReady() {
            return !slots.waitsInSlot(sending);
        }

        @Override
        public int headStart() {
            return HEAD_START;
        }
    }

    /** Tells whether an occupant of that side has yet to be served. */
    final boolean waitsInSlot(boolean sending) {
        if (!sending) {
            return receiver == EMPTY_HANDED;
        }
        Object held = sender;
        return held != null && held != EMPTY_HANDED;
    }

    final boolean isSlotFree(boolean sending) {
        return (sending ? sender : receiver) == null;
    }

    /** Occupies a free slot to send the item, or to receive if that is null. */
    final Stay enterSlot(@Nullable Object item) {
        Stay stay = new Stay(this, item != null);
        hold(stay.sending, item != null ? item : EMPTY_HANDED);
        return stay;
    }

    /** Serves the occupant that waits on the other side, and gives this side's result. */
    @SuppressWarnings("NullAway") // A waiting sender holds an item.
    final Object serveSlot(@Nullable Object item) {
        Object result = item != null ? Unit.UNIT : sender;
        hold(item == null, item != null ? item : EMPTY_HANDED);
        return result;
    }

    /** Frees the caller's slot, and gives its result, or null if it was not served. */
    final @Nullable Object leaveSlot(boolean sending) {
        Object result = waitsInSlot(sending) ? null : sending ? Unit.UNIT : receiver;
        hold(sending, null);
        return result;
    }

    private void hold(boolean sending, @Nullable Object held) {
        if (sending) {
            SENDER.setRelease(this, held);
        } else {
            RECEIVER.setRelease(this, held);
        }
    }
}
