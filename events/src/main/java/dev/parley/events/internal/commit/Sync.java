package dev.parley.events.internal.commit;

import dev.parley.events.Event;
import dev.parley.events.internal.plan.ChannelOperation;
import dev.parley.events.internal.plan.Completion;
import dev.parley.events.internal.plan.Constant;
import dev.parley.events.internal.plan.Plan;
import dev.parley.events.internal.plan.Steps;
import dev.parley.handler.Environment;
import dev.parley.handler.internal.wait.ThreadRecord;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to commit one leaf of a plan: offer, wait, finish. How it waits is its caller's business. To save
 * objects, the sync is also its own first leaf, and the word that decides for them all.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>Each offer either commits or stays with its primitive, in one atomic step. So when a leaf commits, every leaf
 *       offered before it is still not ready, which is what priority means.
 *   <li>A timeout among the leaves sets no timer of its own. The sync notes the soonest, and that leaf wins if the
 *       wait as a whole times out.
 *   <li>The private fields are confined to the syncing thread, or to an async sync's current turn.
 * </ul>
 */
public final class Sync extends Leaf<Object> {
    final Plan plan;
    private final @Nullable Steps rest;
    private @Nullable Leaf<Object> last;
    private @Nullable Leaf<?> soonest;
    private long nanos;

    /** Whether it waits with no thread. */
    boolean threadless;

    /** Whether nothing but its own offers can end the sync before it waits: it is neither async nor a task's. */
    boolean unshared;

    /** Written by the claimer of any other leaf, before it settles the sync. */
    Branch winner = this;

    /** Plans a sync, running its guards. It gives up after so long, and its wraps are followed by {@code rest}. */
    Sync(Event<?> event, long nanos, @Nullable Steps rest) {
        super(null);
        // A fresh wrap around a choice that is built once, as in a manager's step, needs no fresh plan.
        Plan known = Plan.knownBeneathWraps(event);
        this.plan = known != null ? known : Plan.of(event);
        this.rest = known != null ? Steps.of(event, rest) : rest;
        this.nanos = nanos;
    }

    /** Offers the leaves, beginning with {@code first} unless that is none, until the sync is decided. */
    void offerAll(int first, Environment random) {
        if (first != Plan.NONE && !offer(first)) {
            return;
        }
        int[] order = plan.order(random);
        for (int i = 0; i < plan.size(); i++) {
            int leaf = order == null ? i : order[i];
            if (leaf != first && !offer(leaf)) {
                return;
            }
        }
    }

    /** Picks a leaf that is worth offering first, if the plan has a choice and no priorities. */
    int pickFirst(Environment random) {
        return plan.leavesAPick() ? plan.pickReady(random) : Plan.NONE;
    }

    /** Gives how long to wait before timing out. */
    long nanos() {
        return nanos;
    }

    boolean canWait() {
        return nanos > 0 && (threadless || ThreadRecord.current().canSuspend());
    }

    boolean hasTimeoutWithin(long delay) {
        return soonest != null && nanos <= delay;
    }

    void winsAfter(long delay, Leaf<?> leaf) {
        if (delay < nanos || (delay == nanos && soonest == null)) {
            nanos = delay;
            soonest = leaf;
        }
    }

    /**
     * Withdraws the losers of a sync that is settled or was never offered, and fires their nacks.
     *
     * @return what is left to do; null if nothing was committed
     */
    @Nullable
    Completion finish() {
        Leaf<?> won = isResumed() ? (Leaf<?>) winner : isTimedOut() ? soonest : null;
        withdrawAll(plan, last, won);
        plan.abortLosers(won == null ? Plan.NONE : won.index);
        if (won == null) {
            return null;
        }
        Object result = won.value;
        won.value = null;
        Steps steps = plan.steps(won.index, rest);
        while (result instanceof InnerCommit inner) {
            steps = inner.finish(steps);
            result = inner.takeResult();
        }
        return new Completion(result, steps);
    }

    @Override
    public boolean isContested() {
        return !unshared;
    }

    @Override
    public String operation() {
        return plan.toString();
    }

    @Override
    public boolean external() {
        return plan.any(primitive -> primitive.external());
    }

    @Override
    public boolean awaits(Object event) {
        return plan.has(event);
    }

    @Override
    public boolean named() {
        return plan.any(primitive -> primitive instanceof ChannelOperation<?> operation && operation.isNamed());
    }

    /** Returns whether the sync is still undecided. */
    private boolean offer(int leafIndex) {
        if (Constant.isNever(plan.primitive(leafIndex))) {
            return true;
        }
        Leaf<Object> leaf = last == null ? this : new Leaf<>(this);
        leaf.index = leafIndex;
        leaf.earlier = last;
        last = leaf;
        offer(plan, leaf);
        return isOpen();
    }
}
