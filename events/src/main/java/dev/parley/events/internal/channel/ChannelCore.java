package dev.parley.events.internal.channel;

import dev.parley.events.Unit;
import dev.parley.events.internal.commit.Branch;
import dev.parley.events.internal.commit.Claimed;
import dev.parley.events.internal.plan.Failure;
import dev.parley.handler.internal.wait.CancelState;
import dev.parley.handler.internal.wait.PlainThreads;
import dev.parley.handler.internal.wait.StackRoom;
import dev.parley.handler.internal.wait.ThreadRecord;
import dev.parley.handler.internal.wait.Wait.Meeting;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Matches senders with receivers, for both directions and every capacity.
 *
 * <p>Invariants, whenever the lock is free:
 *
 * <ul>
 *   <li>Live senders wait only if the buffer is full, and live receivers only if it is empty. Both kinds wait only if
 *       they belong to one sync. None is queued on a closed channel. Watchers wait only until it is closed, or drained
 *       too.
 *   <li>A value moves only together with a successful claim of each contested branch concerned, under the lock. Waiters
 *       are woken after unlocking. A plain operation that need not wait has no branch, and looks for its cancellation
 *       under the lock instead.
 *   <li>A slot is the head of its side's queue. Nobody serves it once the channel is closed; its occupant finds
 *       that out on leaving.
 *   <li>A waiter whose sync has gone another way is removed by whoever comes first, a partner or its owner.
 * </ul>
 *
 * <p>Lock order: a channel, then an event set, then the words of syncs. No two channels are ever locked at once.
 */
abstract class ChannelCore extends SpinSlots {

    /** After a collision, staying away for so many spins lets the other side fill or drain the buffer in one run. */
    private final byte stayAway;

    final @Nullable Buffer buffer;
    private final @Nullable String name;

    // Guarded by the lock; a look without it is only a hint.
    private @Nullable Branch senders;
    private @Nullable Branch receivers;
    private @Nullable Refusals closed;

    /** The offers to its {@link ChannelEnd}s, which keep this queue, under the lock. */
    @Nullable
    Branch watchers;

    /** What a batch receive yields when it finds values; when it waits, it is handed a single one. */
    record Batch(ArrayList<Object> values) {}

    ChannelCore(@Nullable Buffer buffer, @Nullable String name) {
        this.buffer = buffer;
        this.stayAway = (byte) (buffer == null ? 1 : buffer.stayAway());
        this.name = name;
    }

    /**
     * Does a plain send of the item, or a receive if that is null, if there is nobody to claim or to tell and nothing
     * to check about the caller. That is most of them, so this is kept apart, and small.
     *
     * @return its result or a {@link Pending}; or null, having done nothing
     */
    final @Nullable Object exchangeQuickly(@Nullable Object item, boolean mayWait) {
        boolean sending = item != null;
        Thread caller = Thread.currentThread();
        if (!hasNobodyToWake(sending) || caller.isInterrupted()) {
            return null;
        }
        if (buffer == null) {
            StackRoom.require();
        }
        lock(stayAway);
        try {
            if (!hasNobodyToWake(sending) || !PlainThreads.has(caller)) {
                return null;
            }
            return readyWithoutQueue(sending) ? proceedWithoutQueue(item, null) : mayWait ? standBy(item) : null;
        } finally {
            try {
                unlock();
            } catch (StackOverflowError noRoomWasChecked) {
                // A value enters or leaves a buffer whole or not at all, so that alone does without the check.
                locked = 0;
            }
        }
    }

    /** Does any plain send or receive. */
    final @Nullable Object exchange(@Nullable Object item, boolean mayWait) {
        StackRoom.require();
        return exchange(item, null, 1, mayWait);
    }

    /**
     * Sends or receives if it can, and otherwise queues up.
     *
     * @param item what to send, or null to receive
     * @param self the branch to commit or to queue, or null for a plain operation, which has none until it waits
     * @param most how many values it may receive
     * @return for a plain operation: its result, which may be a {@link Failure}; or a {@link Pending}; or null if it
     *     may not wait and would have to
     */
    final @Nullable Object exchange(@Nullable Object item, @Nullable Branch self, int most, boolean mayWait) {
        boolean sending = item != null;
        Branch contested = self != null && self.isContested() ? self : null;
        Branch partner;
        Object result;
        Branch further = null;
        Branch drained;
        lock(stayAway);
        try {
            if (self == null && mayWait && ThreadRecord.isCallerMarked()) {
                return interrupted(item);
            }
            Batch batch = most > 1 ? new Batch(new ArrayList<>(Math.min(most, 1 + buffered()))) : null;
            partner = meetPartner(item, contested);
            if (partner == null) {
                if (!readyWithoutQueue(sending)) {
                    return self != null ? enqueue(item, self) : mayWait ? standBy(item) : null;
                }
                result = proceedWithoutQueue(item, contested);
            } else if (partner == self) {
                // Its own sync has gone another way.
                return null;
            } else {
                result = trade(item, partner);
            }
            if (batch != null && result != null && !(result instanceof Failure)) {
                further = gather(batch, result, most);
                result = batch;
            }
            drained = watchers != null && hasEnded(true) ? ChannelEnd.claimWatchers(this, null) : null;
        } finally {
            unlock();
        }
        Claimed.publish(drained);
        if (self != null && result != null && (contested != null || self.claim())) {
            self.deliver(result);
        }
        if (partner != null) {
            partner.wakeSync();
        }
        Claimed.wake(further);
        Claimed.wake(drained);
        return result;
    }

    /** Ends a stay that has spun in vain. Gives the result after all, or else a branch at the head of the queue. */
    @SuppressWarnings("NullAway") // With no result, it is closed.
    final Object moveToQueue(@Nullable Object item) {
        boolean sending = item != null;
        lock();
        try {
            Object result = leaveSlot(sending);
            if (result != null || closed != null) {
                return result != null ? result : closed.of(sending);
            }
            Branch branch = enqueuePlain(ThreadRecord.current(), item, new PlainWait(this));
            if (branch.prev != null) {
                setHead(sending, branch);
            }
            return branch;
        } finally {
            unlock();
        }
    }

    final void withdraw(boolean sending, Branch branch) {
        lock();
        try {
            unlink(sending, branch);
        } finally {
            unlock();
        }
    }

    /** Looks, without the lock, for a reason to think that the operation need not wait. */
    final boolean mayBeReady(boolean sending) {
        return (sending ? receivers : senders) != null || readyWithoutQueue(sending);
    }

    /** Closes the channel, unless it is closed, and answers in one step all whom that leaves nothing to wait for. */
    final void close(@Nullable Throwable cause) {
        StackRoom.require();
        Refusals results = new Refusals(this, cause);

        Branch claimed = null;
        lock();
        try {
            closed = closed != null ? closed : results;
            claimed = refuseAll(true, closed.send(), claimed);
            claimed = refuseAll(false, closed.receive(), claimed);
            claimed = ChannelEnd.claimWatchers(this, claimed);
        } finally {
            unlock();
        }
        Claimed.publish(claimed);
        Claimed.wake(claimed);
    }

    /** Tells whether the channel is closed, and empty if that is asked for. Without the lock it is only a hint. */
    final boolean hasEnded(boolean drained) {
        return closed != null && (!drained || isEmpty());
    }

    /** Tells whether the channel has been closed or failed. */
    public final boolean isClosed() {
        StackRoom.require();
        lock();
        boolean isClosed = closed != null;
        unlock();
        return isClosed;
    }

    /** Counts the buffered values. */
    public final int size() {
        StackRoom.require();
        lock();
        try {
            return buffered();
        } finally {
            unlock();
        }
    }

    final boolean isNamed() {
        return name != null;
    }

    final String operation(boolean sending) {
        return (sending ? "send(" : "receive(") + this + ")";
    }

    /** An unnamed channel has no number, which would differ from one run of a seeded test to the next. */
    @Override
    public final String toString() {
        return name != null ? name : buffer == null ? "rendezvous channel" : "buffered channel";
    }

    /**
     * Gives the first waiter of the other kind its result, and claims self along with it.
     *
     * @return that waiter, which has yet to be woken; null if there is none, or the slot comes first; or self, if that
     *     has gone another way
     */
    private @Nullable Branch meetPartner(@Nullable Object item, @Nullable Branch self) {
        boolean sending = item != null;
        Branch waiter = waitsInSlot(!sending) ? null : sending ? receivers : senders;
        while (waiter != null && closed == null) {
            Object theirs = item == null ? Unit.UNIT : buffer == null ? item : buffer.oldestOr(item);
            Branch behind = waiter.behind(sending ? receivers : senders);
            Meeting meeting = self == null ? null : self.approach(waiter);
            if (meeting == Meeting.MINE_GONE) {
                return self;
            }
            if (meeting != Meeting.SAME) {
                unlink(!sending, waiter);
            }
            if (meeting == Meeting.MET) {
                waiter.publish(theirs);
                return waiter;
            }
            if (meeting == null && waiter.claimAndPublish(theirs)) {
                return waiter;
            }
            waiter = behind;
        }
        return null;
    }

    private boolean hasNobodyToWake(boolean sending) {
        return (sending ? receivers : senders) == null && closed == null;
    }

    private boolean readyWithoutQueue(boolean sending) {
        return closed != null
                || (buffer == null ? waitsInSlot(!sending) : sending ? buffer.accepts() : buffer.size() > 0);
    }

    /** Serves the slot, uses the buffer, or meets the close. Gives null if self has gone another way. */
    @SuppressWarnings("NullAway") // It is ready, so only a closed channel has nothing to give.
    private @Nullable Object proceedWithoutQueue(@Nullable Object item, @Nullable Branch self) {
        if (item != null && closed == null && buffer != null) {
            buffer.reserve();
        }
        if (self != null && !self.claim()) {
            return null;
        }
        if (buffer == null && closed == null) {
            return serveSlot(item);
        }
        if (item != null) {
            return closed == null ? buffer.put(item) : closed.send();
        }
        return isEmpty() ? closed.receive() : buffer.take();
    }

    /** Does this side's part of a meeting, and gives its result. */
    @SuppressWarnings("NullAway") // A waiting sender has an item.
    private Object trade(@Nullable Object item, Branch partner) {
        Object sent = item != null ? item : partner.item;
        Object received = buffer == null ? sent : buffer.passThrough(sent);
        return item != null ? Unit.UNIT : received;
    }

    /** Empties one side's queue. */
    private @Nullable Branch refuseAll(boolean sending, Failure refusal, @Nullable Branch soFar) {
        Branch claimed = soFar;
        for (Branch waiter = head(sending); waiter != null; waiter = head(sending)) {
            unlink(sending, waiter);
            claimed = ChannelEnd.claim(this, claimed, waiter, refusal);
        }
        return claimed;
    }

    private @Nullable Branch head(boolean sending) {
        return sending ? senders : receivers;
    }

    /** Fills a batch, and gives the senders that have yet to be woken. */
    private @Nullable Branch gather(Batch batch, Object first, int most) {
        List<Object> values = batch.values;
        Branch claimed = null;
        values.add(first);
        while (values.size() < most && makeRoom(batch)) {
            Branch sender = meetPartner(null, null);
            if (sender != null) {
                claimed = Claimed.add(claimed, sender);
                values.add(trade(null, sender));
            } else if (closed == null ? readyWithoutQueue(false) : !isEmpty()) {
                values.add(proceedWithoutQueue(null, null));
            } else {
                break;
            }
        }
        return claimed;
    }

    /** Comes before a value is taken, so that a full heap only makes the batch shorter. */
    private boolean makeRoom(Batch batch) {
        try {
            batch.values.ensureCapacity(batch.values.size() + (senders != null || readyWithoutQueue(false) ? 1 : 0));
            return true;
        } catch (OutOfMemoryError passing) {
            return false;
        }
    }

    /** Gives a plain operation its place to wait: the slot, if it will spin and is first in line at a rendezvous. */
    private Pending standBy(@Nullable Object item) {
        boolean sending = item != null;
        ThreadRecord record = ThreadRecord.current();
        if (buffer != null) {
            StackRoom.require();
            return enqueuePlain(record, item, buffer.newWait(this, sending));
        }
        if (head(sending) != null || !isSlotFree(sending) || !record.willSpin()) {
            return enqueuePlain(record, item, new PlainWait(this));
        }
        Stay stay = enterSlot(item);
        if (record.cancelState().enter(CancelState.SPINNING)) {
            return stay;
        }
        record.cancelState().leave(CancelState.SPINNING);
        leaveSlot(sending);
        return interrupted(item);
    }

    private PlainWait enqueuePlain(ThreadRecord record, @Nullable Object item, PlainWait wait) {
        if (record.cancelState().enter(wait)) {
            enqueue(item, wait);
            return wait;
        }
        record.cancelState().leave(wait);
        return interrupted(item);
    }

    /** Gives a cancelled operation a wait that has ended already, and is in no queue. */
    private PlainWait interrupted(@Nullable Object item) {
        PlainWait wait = new PlainWait(this);
        wait.item = item;
        wait.interruptQuietly();
        return wait;
    }

    private Branch enqueue(@Nullable Object item, Branch branch) {
        Branch head = item != null ? senders : receivers;
        Branch tail = head == null || branch.leader == branch ? null : head.prev;
        if (tail != null && tail.leader == branch.leader) {
            // This sync's earlier offer would always be met first; a second would only lengthen the search.
            return branch;
        }

        if (buffer != null) {
            buffer.countWait();
        }
        branch.item = item;
        Branch.append(head, branch);
        if (head == null) {
            setHead(item != null, branch);
        }
        return branch;
    }

    private void unlink(boolean sending, Branch branch) {
        Branch head = head(sending);
        Branch newHead = Branch.remove(head, branch);
        if (newHead != head) {
            setHead(sending, newHead);
        }
    }

    private void setHead(boolean sending, @Nullable Branch head) {
        if (sending) {
            senders = head;
        } else {
            receivers = head;
        }
    }

    private boolean isEmpty() {
        return buffered() == 0;
    }

    private int buffered() {
        return buffer == null ? 0 : buffer.size();
    }
}
