package dev.parley.events.internal.commit;

import dev.parley.events.Offer;
import dev.parley.events.Primitive;
import dev.parley.events.internal.plan.Completion;
import dev.parley.events.internal.plan.Failure;
import dev.parley.handler.internal.wait.Recovery;
import dev.parley.handler.internal.wait.Wait;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One offer of one sync, and its node in a queue of waiters. A sync's first branch is its leader, whose word decides
 * for all, so a plain send or receive is a single object.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>The links are guarded by the lock of the queue that holds the branch. {@code prev} is null when in none.
 *   <li>{@code value} is written by whoever has claimed the branch or taken it out of its queue, and is read only if
 *       the branch has won, once the leader is settled.
 * </ul>
 */
public abstract class Branch extends Wait {
    static {
        Recovery.load(Claimed.class, Completion.class, Failure.class, Meeting.class);
    }

    public final Branch leader;

    /** What a queued sender offers. */
    @Nullable
    public Object item;

    /** What the branch yields. */
    @Nullable
    public Object value;

    @Nullable
    public Branch prev;

    @Nullable
    public Branch next;

    /** Makes a branch of the leader's sync, or a leader if that is null. */
    public Branch(@Nullable Branch leader) {
        this.leader = leader == null ? this : leader;
    }

    /** Gives the branch behind an offer, for the queues that link branches. The interface is sealed to that kind. */
    public static Branch of(Offer<?> offer) {
        return (Branch) offer;
    }

    /** Adds a branch to the end of a circular queue, and gives the queue's head. */
    @SuppressWarnings("NullAway") // A queued branch has both links.
    public static Branch append(@Nullable Branch head, Branch branch) {
        if (head == null) {
            branch.prev = branch;
            branch.next = branch;
            return branch;
        }
        Branch tail = head.prev;
        branch.prev = tail;
        branch.next = head;
        tail.next = branch;
        head.prev = branch;
        return head;
    }

    /** Takes a branch out of a circular queue, if it is still there, and gives the queue's head. */
    @SuppressWarnings("NullAway") // A queued branch has both links.
    public static @Nullable Branch remove(@Nullable Branch head, Branch branch) {
        Branch before = branch.prev;
        if (before == null) {
            return head;
        }
        Branch after = branch.next;
        branch.prev = null;
        branch.next = null;
        if (after == branch) {
            return null;
        }
        before.next = after;
        after.prev = before;
        return head == branch ? after : head;
    }

    /** Gives the branch behind this one in the queue, or null at its end. */
    public final @Nullable Branch behind(@Nullable Branch head) {
        return next == head ? null : next;
    }

    /** Wins the sync for this branch, unless it has gone another way. */
    public boolean claim() {
        return leader.claimWait();
    }

    /** Tells whether anybody else could decide the sync yet. If not, a channel need not claim it under its lock. */
    public boolean isContested() {
        return true;
    }

    /** Tells whether the branch might still be claimed. */
    public boolean isLive() {
        return leader.isOpen();
    }

    /** Claims this branch, which is being offered, together with one that was waiting. */
    public Meeting approach(Branch waiter) {
        return waiter.meet(this);
    }

    /** Claims this branch, which was waiting, together with one that is being offered. */
    public Meeting meet(Branch offered) {
        return claimBoth(offered.leader, leader);
    }

    /** Gives a claimed branch its result. It runs no user's code. */
    public void publish(@Nullable Object result) {
        value = result;
        if (leader != this) {
            ((Sync) leader).winner = this;
        }
        leader.settle();
    }

    /**
     * Claims and publishes, under the lock of the queue that held the branch. A leader takes one atomic step for both,
     * since a thread that spins on it would take the cache line back between two.
     */
    public boolean claimAndPublish(Object result) {
        if (leader == this) {
            value = result;
            return claimAndSettle();
        }
        return claimThenPublish(result);
    }

    /** Claims and publishes in two steps. */
    public final boolean claimThenPublish(Object result) {
        boolean claimed = claim();
        if (claimed) {
            publish(result);
        }
        return claimed;
    }

    /** Tells whether the sync of a published branch has no thread. */
    public boolean isAsync() {
        return leader.wakesTurn();
    }

    /**
     * Tells whether this branch's sync made an offer before it, and so prefers it, to a primitive that passes a test.
     */
    public <C> boolean prefers(BiPredicate<Primitive<?>, C> test, C context) {
        return false;
    }

    /** Wakes the sync of a published branch. The caller holds no lock. */
    public void wakeSync() {
        leader.wake();
    }

    /** Gives a claimed branch its result, and wakes its sync. The caller holds no lock. */
    public final void deliver(@Nullable Object result) {
        publish(result);
        wakeSync();
    }
}
