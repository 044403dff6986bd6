package dev.parley.events.internal.commit;

import dev.parley.events.Offer;
import dev.parley.events.Primitive;
import dev.parley.events.Unit;
import dev.parley.events.internal.plan.Failure;
import dev.parley.events.internal.plan.Plan;
import dev.parley.handler.internal.wait.SpinLock;
import org.jspecify.annotations.Nullable;

/**
 * An event that is set once and then always ready.
 *
 * <p>Invariant: the result becomes visible only after every waiter is claimed, so whoever has seen it set cannot get
 * ahead of them. There are no waiters after that.
 *
 * @param <T> what the event yields
 */
public class Latch<T> extends Primitive<T> {
    /** What {@link #set} returns if the latch was set already. */
    public static final int TOO_LATE = -1;

    private static final Object UNSET = new Object();

    private final SpinLock lock = new SpinLock();
    private final Object description;

    /** Written once, under the lock. */
    private volatile @Nullable Object result = UNSET;

    /** Guarded by the lock. */
    private @Nullable Branch waiters;

    /** Makes a latch that the object's text describes. */
    public Latch(Object description) {
        this.description = description;
    }

    /** Makes the nack of one guard in one sync. */
    public static Plan.Nack nack() {
        Latch<Unit> latch = new Latch<>("nack");
        return new Plan.Nack(latch, () -> latch.set(Unit.UNIT));
    }

    /** Sets the value, and returns how many syncs that committed. */
    public final int set(@Nullable T value) {
        return settle(value);
    }

    /** Makes the event throw, and returns how many syncs that committed. */
    public final int fail(Throwable cause) {
        return settle(Failure.of(Failure.foreign(cause)));
    }

    /** Tells whether the latch has been set or failed. */
    public final boolean isSet() {
        return result != UNSET;
    }

    @Override
    public final boolean mayBeReady() {
        return isSet();
    }

    @Override
    public final void offer(Offer<T> offer) {
        Branch branch = (Branch) offer;
        if (!isSet()) {
            lock.lock();
            try {
                if (!isSet()) {
                    waiters = Branch.append(waiters, branch);
                    return;
                }
            } finally {
                lock.unlock();
            }
        }
        if (branch.claim()) {
            branch.deliver(result);
        }
    }

    @Override
    public final void withdraw(Offer<T> offer) {
        lock.lock();
        try {
            waiters = Branch.remove(waiters, (Branch) offer);
        } finally {
            lock.unlock();
        }
    }

    @Override
    public String toString() {
        return description.toString();
    }

    /** Is called by whoever sets the latch, once so many waiters have the result. It must run no user's code. */
    protected void beforeWaking(int committed) {}

    private int settle(@Nullable Object outcome) {
        Branch claimed = null;
        lock.lock();
        try {
            if (isSet()) {
                return TOO_LATE;
            }
            while (waiters != null) {
                Branch waiter = waiters;
                waiters = Branch.remove(waiters, waiter);
                claimed = Claimed.claim(claimed, waiter, outcome);
            }
            result = outcome;
        } finally {
            lock.unlock();
        }
        int committed = Claimed.publish(claimed);
        try {
            beforeWaking(committed);
        } finally {
            Claimed.wake(claimed);
        }
        return committed;
    }
}
