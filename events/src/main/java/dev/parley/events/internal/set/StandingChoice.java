package dev.parley.events.internal.set;

import dev.parley.events.Event;
import dev.parley.events.Offer;
import dev.parley.events.Primitive;
import dev.parley.events.internal.commit.Branch;
import dev.parley.handler.Environment;
import dev.parley.handler.internal.wait.Failures;
import dev.parley.handler.internal.wait.Recovery;
import dev.parley.handler.internal.wait.StackRoom;
import dev.parley.handler.internal.wait.ThreadRecord;
import dev.parley.handler.internal.wait.Trampoline;
import dev.parley.handler.internal.wait.Wait.Meeting;
import dev.parley.handler.internal.wait.WaitingPolicy;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/**
 * A choice whose offers stay out between syncs. Each {@link Member} offers proxies, and to claim a proxy is to claim a
 * sync that waits on the set. If none does, the claim fails, so nothing is taken, and the member is due to be offered
 * again. A sync therefore touches only the members that have stirred.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>The monitor guards this class and its members. No primitive and no user's code is called under it.
 *   <li>Whenever a member is due and a sync waits, some thread is in {@link #offerDue} or on its way there: a sync that
 *       has just arrived or won, or an adder. The latest to begin stays until no member is due or in hand, or nobody
 *       waits; so does a sync that is still undecided, which keeps a poll and a priority exact. The others may go.
 *   <li>Due members are offered in order, and a winner goes to the back, so none starves.
 *   <li>A thread that may need two sets' monitors takes {@link #SEVERAL} first.
 * </ul>
 *
 * @param <T> what the members yield
 */
public final class StandingChoice<T> extends Primitive<T> {
    private static final Object SEVERAL = new Object();

    private final SequencedSet<Member> due = new LinkedHashSet<>();

    /** Members that were passed over because a sync cannot meet itself. The next sync to arrive might. */
    private final SequencedSet<Member> passedOver = new LinkedHashSet<>();

    private @Nullable Branch waiters;

    /** Whether this set has ever been a member of another, so that its waiters may be proxies. */
    private boolean nested;

    /** The threads that are offering due members. */
    private final List<Thread> offering = new ArrayList<>();

    private long latestTicket;

    /** For each member that is being offered or has just been claimed, and may be due in a moment: by which thread. */
    final List<Thread> inHand = new ArrayList<>();

    private int size;

    /** Adds a member. */
    public Member add(Event<? extends T> event) {
        StackRoom.require();
        Member member = new Member(this, event);
        synchronized (this) {
            size++;
            due.add(member);
        }
        offerDue(null);
        return member;
    }

    /** Counts the members. */
    public synchronized int size() {
        return size;
    }

    @Override
    public void offer(Offer<T> offer) {
        synchronized (this) {
            if (offer instanceof Member.Proxy && offering.contains(Thread.currentThread())) {
                throw new IllegalArgumentException(
                        "EventSet.add: a set cannot be its own member, directly or through other sets");
            }
            nested |= offer instanceof Member.Proxy;
            waiters = Branch.append(waiters, Branch.of(offer));
            while (!passedOver.isEmpty()) {
                passedOver.removeFirst().stir();
            }
        }
        offerDue(Branch.of(offer));
    }

    @Override
    public synchronized void withdraw(Offer<T> offer) {
        waiters = Branch.remove(waiters, Branch.of(offer));
    }

    @Override
    public String toString() {
        return "event set of " + size();
    }

    /** Offers the due members to the syncs that wait, among which may be the caller's own. */
    void offerDue(@Nullable Branch own) {
        long ticket;
        synchronized (this) {
            if (hasNothingComing() || !hasLiveWaiter() || offering.contains(Thread.currentThread())) {
                return;
            }
            offering.add(Thread.currentThread());
            ticket = ++latestTicket;
        }
        // As a turn, so that an async sync which this commits cannot come back for more before the loop is over.
        ThreadRecord record = ThreadRecord.current();
        record.trampoline().runNow(new Offering(record.environment(), own, ticket));
    }

    /**
     * Claims a waiting sync on behalf of a proxy.
     *
     * @param other the branch that is to be claimed with it, if any
     * @param offered whether it is the proxy that is being offered, and the other that was waiting
     */
    Meeting claimFor(Member.Proxy proxy, @Nullable Branch other, boolean offered) {
        if (!(other instanceof Member.Proxy)) {
            synchronized (this) {
                if (!nested) {
                    return claimWaiter(proxy, other, offered);
                }
            }
        }
        synchronized (SEVERAL) {
            synchronized (this) {
                return claimWaiter(proxy, other, offered);
            }
        }
    }

    /** The caller holds the monitor. */
    void makeDue(Member member) {
        due.add(member);
    }

    /** The caller holds the monitor. */
    void forget(Member member) {
        size--;
        due.remove(member);
        passedOver.remove(member);
    }

    private Meeting claimWaiter(Member.Proxy proxy, @Nullable Branch other, boolean offered) {
        Meeting gone = offered ? Meeting.MINE_GONE : Meeting.THEIRS_GONE;
        if (!proxy.isLive()) {
            return gone;
        }
        // If the other side of the meeting leads back to this member, it would win twice in one round.
        boolean same = proxy.member.claiming;
        for (Branch waiter = same ? null : waiters; waiter != null; waiter = waiter.behind(waiters)) {
            Meeting meeting;
            proxy.member.claiming = true;
            try {
                meeting = other == null
                        ? (waiter.claim() ? Meeting.MET : gone)
                        : offered ? waiter.approach(other) : waiter.meet(other);
            } finally {
                proxy.member.claiming = false;
            }
            if (meeting == Meeting.MET) {
                waiters = Branch.remove(waiters, waiter);
                proxy.win(waiter);
            }
            if (meeting == Meeting.SAME) {
                same = true;
            } else if (meeting != gone) {
                return meeting;
            }
        }
        if (same) {
            passedOver.add(proxy.member);
            return Meeting.SAME;
        }
        proxy.member.stir();
        return gone;
    }

    /** A thread cannot wait for a member that it has claimed itself; the winner of that one offers what is due. */
    private boolean hasNothingComing() {
        return due.isEmpty() && (inHand.isEmpty() || inHand.contains(Thread.currentThread()));
    }

    private boolean hasLiveWaiter() {
        Branch waiter = waiters;
        while (waiter != null && !waiter.isLive()) {
            waiter = waiter.behind(waiters);
        }
        return waiter != null;
    }

    /** One thread's spell of offering. */
    private final class Offering extends Trampoline.Turn {
        private final @Nullable Branch own;
        private final long ticket;

        Offering(Environment environment, @Nullable Branch own, long ticket) {
            super(environment);
            this.own = own;
            this.ticket = ticket;
        }

        @Override
        protected void recover(Throwable thrown) {
            if (Recovery.isPassing(thrown)) {
                offerDue(null);
            } else {
                Failures.report(thrown);
            }
        }

        @Override
        protected void take() {
            try {
                for (Member member = next(); member != null; member = next()) {
                    member.offer();
                }
            } finally {
                synchronized (StandingChoice.this) {
                    offering.remove(Thread.currentThread());
                }
            }
        }

        private @Nullable Member next() {
            for (int round = 0; ; round++) {
                synchronized (StandingChoice.this) {
                    boolean relieved = ticket != latestTicket && (own == null || !own.isLive());
                    if (relieved || !hasLiveWaiter() || hasNothingComing()) {
                        return null;
                    }
                    if (!due.isEmpty()) {
                        Member member = due.removeFirst();
                        member.beginOffering();
                        return member;
                    }
                }
                WaitingPolicy.backOff(round);
            }
        }
    }
}
