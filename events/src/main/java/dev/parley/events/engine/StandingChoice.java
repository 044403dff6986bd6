package dev.parley.events.engine;

import dev.parley.events.Event;
import dev.parley.events.Offer;
import dev.parley.events.Primitive;
import dev.parley.handler.internal.Wait.Meeting;
import java.util.LinkedHashSet;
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
 *   <li>Whenever a member is due and a sync waits, some thread is on its way to {@link #offerDue}: the sync that has just
 *       arrived or won, the adder, or the thread that is offering that member.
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

    private int size;

    /** Adds a member. */
    public Member add(Event<? extends T> event) {
        Member member = new Member(this, event);
        synchronized (this) {
            size++;
            due.add(member);
        }
        offerDue();
        return member;
    }

    /** Counts the members. */
    public synchronized int size() {
        return size;
    }

    @Override
    public void offer(Offer<T> offer) {
        synchronized (this) {
            nested |= offer instanceof Member.Proxy;
            waiters = Branch.append(waiters, (Branch) offer);
            while (!passedOver.isEmpty()) {
                passedOver.removeFirst().stir();
            }
        }
        offerDue();
    }

    @Override
    public synchronized void withdraw(Offer<T> offer) {
        waiters = Branch.remove(waiters, (Branch) offer);
    }

    @Override
    public String toString() {
        return "event set of " + size();
    }

    /** Offers the due members for as long as a sync waits. */
    void offerDue() {
        while (true) {
            Member member;
            synchronized (this) {
                if (due.isEmpty() || !hasLiveWaiter()) {
                    return;
                }
                member = due.removeFirst();
                member.beginOffering();
            }
            member.offer();
        }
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
        boolean same = other instanceof Member.Proxy twin && twin.member == proxy.member;
        for (Branch waiter = same ? null : waiters; waiter != null; waiter = waiter.behind(waiters)) {
            Meeting meeting = other == null
                    ? (waiter.claim() ? Meeting.MET : gone)
                    : offered ? waiter.approach(other) : waiter.meet(other);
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

    private boolean hasLiveWaiter() {
        Branch waiter = waiters;
        while (waiter != null && !waiter.isLive()) {
            waiter = waiter.behind(waiters);
        }
        return waiter != null;
    }
}
