package dev.parley.events.internal.set;

import dev.parley.events.Event;
import dev.parley.events.internal.commit.Branch;
import dev.parley.events.internal.commit.InnerCommit;
import dev.parley.events.internal.commit.Leaf;
import dev.parley.events.internal.plan.Failure;
import dev.parley.events.internal.plan.Plan;
import dev.parley.events.internal.plan.Steps;
import dev.parley.handler.Cancel;
import dev.parley.handler.Environment;
import dev.parley.handler.Suspension;
import dev.parley.handler.internal.wait.CapturedContext;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * One event of a {@link StandingChoice}: a sync that lasts until it wins or is removed. Its guards run, and its
 * timeouts start, when it is first offered and again after each win.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>Its proxies go out in rounds. A round ends when one of them wins or finds nobody waiting; only the proxies of
 *       the open round can be claimed.
 *   <li>It is in the hands of at most one offering thread and one winning claimer. The last of them to let go makes it
 *       due, if its round is over.
 *   <li>Each plan's aborts run once: by its winner, or else by whoever cleans up after the removal.
 *   <li>The flags are guarded by the set's monitor. The plan and the proxies are the offering thread's, or else the
 *       cleaner's.
 * </ul>
 */
public final class Member {
    private final StandingChoice<?> set;
    private final Event<?> event;

    /** The adder's, for the guards, which any thread may run. */
    private final @Nullable Executor context = CapturedContext.ofCaller();

    /** The open round, or null. Written under the monitor. */
    private volatile @Nullable Object round;

    /** Whether the holder of the monitor is in the middle of claiming a sync for this member. */
    boolean claiming;

    private boolean offering;
    private boolean winning;
    private boolean planHasWon;
    private boolean removed;

    private @Nullable Plan plan;
    private @Nullable Proxy last;

    /** When each timeout of the plan is up, by leaf, so that a new round does not restart it. */
    private @Nullable Map<Integer, Long> deadlines;

    Member(StandingChoice<?> set, Event<?> event) {
        this.set = set;
        this.event = event;
    }

    /** Takes the member out of its set, and returns whether it was still there. It wins nothing from now on. */
    public boolean remove() {
        synchronized (set) {
            if (removed) {
                return false;
            }
            removed = true;
            round = null;
            set.forget(this);
            if (offering) {
                return true;
            }
        }
        cleanUp();
        return true;
    }

    /** Ends the open round, so that the member is offered afresh. The caller holds the monitor. */
    void stir() {
        round = null;
        dueIfFree();
    }

    /** The caller holds the monitor, and goes on to {@link #offer}. */
    void beginOffering() {
        offering = true;
        set.inHand.add(Thread.currentThread());
        round = new Object();
    }

    void offer() {
        boolean wasRemoved;
        try {
            offerRound();
        } finally {
            synchronized (set) {
                offering = false;
                set.inHand.remove(Thread.currentThread());
                wasRemoved = removed;
                dueIfFree();
            }
        }
        if (wasRemoved) {
            cleanUp();
        }
    }

    private void offerRound() {
        Object thisRound;
        boolean replan;
        synchronized (set) {
            thisRound = round;
            replan = planHasWon;
            planHasWon = false;
        }
        withdraw();
        if (plan == null || replan) {
            plan = context == null ? Plan.of(event) : planIn(context);
            deadlines = null;
        }
        int[] order = plan.order(Suspension.environment());
        for (int i = 0; i < plan.size() && thisRound != null && round == thisRound; i++) {
            Proxy proxy = new Proxy(this, plan, thisRound);
            proxy.index = order == null ? i : order[i];
            proxy.earlier = last;
            last = proxy;
            Leaf.offer(plan, proxy);
        }
    }

    private Plan planIn(Executor adders) {
        Plan[] made = new Plan[1];
        adders.execute(() -> made[0] = Plan.of(event));
        return made[0];
    }

    private void dueIfFree() {
        if (round == null && !offering && !winning && !removed) {
            set.makeDue(this);
        }
    }

    private void withdraw() {
        if (plan != null) {
            Leaf.withdrawAll(plan, last, null);
        }
        last = null;
    }

    private void cleanUp() {
        withdraw();
        if (plan != null && !planHasWon) {
            plan.abortLosers(Plan.NONE);
        }
        plan = null;
    }

    /** What a sync on the set is given: a member's commit, with the member's own nacks and wraps still to run. */
    static final class Win implements InnerCommit {
        private final Proxy proxy;

        /** Written by the claimer, before it publishes this. */
        @Nullable
        Object result;

        Win(Proxy proxy) {
            this.proxy = proxy;
        }

        @Override
        public @Nullable Object takeResult() {
            Object taken = result;
            result = null;
            return taken;
        }

        @Override
        public @Nullable Steps finish(@Nullable Steps rest) {
            proxy.plan.abortLosers(proxy.index);
            if (result instanceof Failure) {
                proxy.member.remove();
            }
            proxy.member.set.offerDue(null);
            return proxy.plan.steps(proxy.index, rest);
        }
    }

    /** An offer on behalf of whichever sync waits on the set. */
    static final class Proxy extends Leaf<Object> {
        final Member member;
        private final Plan plan;
        private final Object round;

        /** Made beforehand, so that a full heap cannot come between a claim and its result. */
        private final Win win = new Win(this);

        /** The sync that it has won. Written under the set's monitor; read after the round is over. */
        private @Nullable Branch won;

        /** Guarded by the set's monitor. */
        private @Nullable Thread claimer;

        /** Belongs, like the list of proxies, to the offering thread or the cleaner. */
        private @Nullable Cancel timer;

        Proxy(Member member, Plan plan, Object round) {
            super(null);
            this.member = member;
            this.plan = plan;
            this.round = round;
        }

        @Override
        public boolean claim() {
            return member.set.claimFor(this, null, false) == Meeting.MET;
        }

        @Override
        public boolean claimAndPublish(Object result) {
            return claimThenPublish(result);
        }

        @Override
        public Meeting approach(Branch waiter) {
            return member.set.claimFor(this, waiter, true);
        }

        @Override
        public Meeting meet(Branch offered) {
            return member.set.claimFor(this, offered, false);
        }

        @Override
        protected Plan plan() {
            return plan;
        }

        @Override
        @SuppressWarnings("NullAway") // It has won.
        public boolean isAsync() {
            return won.isAsync();
        }

        @Override
        public boolean isLive() {
            return member.round == round;
        }

        /** The caller holds the monitor. */
        void win(Branch waiter) {
            won = waiter;
            member.round = null;
            member.winning = true;
            claimer = Thread.currentThread();
            member.set.inHand.add(claimer);
            member.planHasWon = true;
        }

        @Override
        @SuppressWarnings("NullAway") // It has won.
        public void publish(@Nullable Object result) {
            value = null;
            synchronized (member.set) {
                // A member that failed is never due again: the winner removes it, and so it is reported once.
                member.winning = result instanceof Failure;
                member.set.inHand.remove(claimer);
                claimer = null;
                member.dueIfFree();
            }
            win.result = result;
            won.publish(win);
        }

        @Override
        @SuppressWarnings("NullAway") // It has won.
        public void wakeSync() {
            won.wakeSync();
        }

        @Override
        protected void commitLater(long nanos, Object result) {
            Environment clock = Suspension.environment();
            long now = clock.nanoTime();
            if (member.deadlines == null) {
                member.deadlines = new HashMap<>();
            }
            long left = member.deadlines.computeIfAbsent(index, leaf -> now + nanos) - now;
            if (left <= 0) {
                commit(result);
            } else {
                timer = clock.schedule(left, () -> commit(result));
            }
        }

        @Override
        public void withdraw(Plan from) {
            if (timer != null) {
                timer.tryCancel();
            }
            if (won == null) {
                super.withdraw(from);
            }
        }
    }
}
