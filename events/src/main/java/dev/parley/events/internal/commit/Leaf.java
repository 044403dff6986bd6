package dev.parley.events.internal.commit;

import dev.parley.events.Offer;
import dev.parley.events.Primitive;
import dev.parley.events.internal.plan.Failure;
import dev.parley.events.internal.plan.Plan;
import dev.parley.handler.internal.wait.Failures;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The branch for one leaf of a plan, which is what a primitive sees as its offer. Its own fields are confined to the
 * thread that makes and withdraws the offers.
 *
 * @param <T> what the primitive yields
 */
public non-sealed class Leaf<T> extends Branch implements Offer<T> {
    /** Its place in the plan. */
    public int index;

    /** The leaf that was offered before it. */
    @Nullable
    public Leaf<Object> earlier;

    private @Nullable Object attachment;

    /** Makes a leaf of the leader's sync, or a leader if that is null. */
    public Leaf(@Nullable Branch leader) {
        super(leader);
    }

    /** Offers a leaf to its primitive. A primitive that throws fails its branch. */
    public static void offer(Plan plan, Leaf<Object> leaf) {
        try {
            plan.primitive(leaf.index).offer(leaf);
        } catch (Throwable thrown) {
            Failure failure = Failure.of(thrown);
            if (leaf.claim()) {
                leaf.deliver(failure);
            } else {
                Failures.report(thrown);
            }
        }
    }

    /** Withdraws a leaf and all before it, but for the winner. */
    public static void withdrawAll(Plan plan, @Nullable Leaf<Object> last, @Nullable Branch winner) {
        for (Leaf<Object> leaf = last; leaf != null; leaf = leaf.earlier) {
            if (leaf != winner) {
                try {
                    leaf.withdraw(plan);
                } catch (Throwable thrown) {
                    Failures.report(thrown);
                }
            }
        }
    }

    /** Takes the offer back from its primitive. */
    @SuppressWarnings("unchecked") // The engine passes values untyped.
    public void withdraw(Plan plan) {
        plan.primitive(index).withdraw((Offer<Object>) this);
    }

    @Override
    public final boolean timesOutWithin(long nanos) {
        return leader instanceof Sync sync && sync.hasTimeoutWithin(nanos);
    }

    @Override
    public final boolean mayWait() {
        return !(leader instanceof Sync sync) || sync.canWait();
    }

    /** Gives the plan that the leaf is one of. */
    protected Plan plan() {
        return ((Sync) leader).plan;
    }

    @Override
    public final <C> boolean prefers(BiPredicate<Primitive<?>, C> test, C context) {
        Leaf<Object> other = earlier;
        while (other != null && !test.test(plan().primitive(other.index), context)) {
            other = other.earlier;
        }
        return other != null;
    }

    @Override
    public final void complete(T result) {
        deliver(result);
    }

    @Override
    public final void fail(Throwable cause) {
        Failure failure = Failure.NO_MEMORY;
        try {
            failure = Failure.of(Failure.foreign(cause));
        } finally {
            deliver(failure);
        }
    }

    @Override
    public final void commitAfter(long nanos, T result) {
        if (nanos <= 0) {
            commit(result);
        } else if (nanos != FOREVER) {
            commitLater(nanos, result);
        }
    }

    @Override
    public final void attach(Object note) {
        attachment = note;
    }

    @Override
    public final @Nullable Object attachment() {
        return attachment;
    }

    /** Has the leaf win after a delay, unless its sync is decided sooner. */
    protected void commitLater(long nanos, T result) {
        value = result;
        ((Sync) leader).winsAfter(nanos, this);
    }
}
