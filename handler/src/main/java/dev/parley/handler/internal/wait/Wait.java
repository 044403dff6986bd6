package dev.parley.handler.internal.wait;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The one word that decides how a wait ends. Partners, timeouts, interrupts and hosts all compete here.
 *
 * <pre>
 *   HELD &lt;-&gt; OPEN -&gt; CLAIMED -&gt; RESUMED
 *            OPEN -&gt; RESUMED | TIMED_OUT | INTERRUPTED | CANCELLED | ALERTED
 * </pre>
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>One thread wins the word. If it claims, it alone writes the result, and then settles the word without waiting
 *       for anything. Settling happens-before any read that sees it.
 *   <li>HELD is a claim that may be taken back, used only inside {@link #claimBoth}. A holder takes no lock, and waits
 *       only for holders with a higher thread tag, so there is no cycle.
 *   <li>WATCHED is set only while OPEN, so the claimer knows whether anyone needs waking. A waiter that is still
 *       spinning costs its partner no fence and no wake-up.
 * </ul>
 */
public class Wait implements WaitingPolicy.Probe {
    /** A timeout that never comes. */
    public static final long FOREVER = Long.MAX_VALUE;

    static final int RESUMED = 3;
    static final int TIMED_OUT = 4;
    static final int INTERRUPTED = 5;
    static final int CANCELLED = 6;

    /** A task of one of the waiter's scopes has failed. */
    static final int ALERTED = 7;

    private static final int OPEN = 0;
    private static final int HELD = 1;
    private static final int CLAIMED = 2;
    private static final int PHASE = 7;
    private static final int WATCHED = 8;
    private static final int TAG_SHIFT = 4;
    private static final VarHandle STATE = Handles.field(MethodHandles.lookup(), "state", int.class);

    private volatile int state;

    /** Written by the owner before it sets WATCHED; read only by a claimer who saw that bit. */
    private @Nullable Runnable waker;

    /** How an attempt to claim two waits at once came out. */
    public enum Meeting {
        /** Both are claimed. */
        MET,
        /** Neither is claimed: the caller's own wait was decided already. */
        MINE_GONE,
        /** Neither is claimed: the other wait was decided already. */
        THEIRS_GONE,
        /** Neither is claimed: they are one wait. */
        SAME
    }

    /** Claims two waits, or neither. */
    public static Meeting claimBoth(Wait mine, Wait theirs) {
        if (mine == theirs) {
            return Meeting.SAME;
        }
        int tag = (int) Thread.currentThread().threadId() << TAG_SHIFT;
        while (true) {
            int own = mine.awaitNotHeld();
            if ((own & PHASE) != OPEN) {
                return Meeting.MINE_GONE;
            }
            if (!STATE.compareAndSet(mine, own, own | HELD | tag)) {
                continue;
            }
            Meeting meeting = theirs.claimWhileHolding(tag);
            // Release is enough: only the holder writes a held word, and everyone else re-reads it.
            STATE.setRelease(mine, meeting == Meeting.MET ? own | CLAIMED : own);
            if (meeting != null) {
                return meeting;
            }
            theirs.awaitNotHeld();
        }
    }

    /** Returns null if the caller must let go of its own wait and give way. */
    private @Nullable Meeting claimWhileHolding(int tag) {
        for (int round = 0; ; round++) {
            int seen = state;
            if ((seen & PHASE) == OPEN) {
                if (STATE.compareAndSet(this, seen, seen | CLAIMED)) {
                    return Meeting.MET;
                }
            } else if ((seen & PHASE) != HELD) {
                return Meeting.THEIRS_GONE;
            } else if (tag >> TAG_SHIFT >= seen >> TAG_SHIFT) {
                return null;
            } else {
                WaitingPolicy.backOff(round);
            }
        }
    }

    /** Wins the wait, unless another has. The winner must then {@link #settle} and {@link #wake} it. */
    public final boolean claimWait() {
        return win(CLAIMED);
    }

    /** Wins and settles in one step a wait whose result is written already. The winner must then {@link #wake} it. */
    public final boolean claimAndSettle() {
        return win(RESUMED);
    }

    /** Publishes the result of a claimed wait. */
    public final void settle() {
        if ((state & WATCHED) == 0) {
            // Nobody sleeps, and nobody can start to: watch() waits out a claim.
            STATE.setRelease(this, RESUMED);
        } else {
            // Unparking a virtual thread may merely read its permit, which must not overtake this write.
            state = RESUMED | WATCHED;
        }
    }

    /** Wakes whoever watches a wait that the caller has settled. The caller must hold no lock. */
    public final void wake() {
        Runnable watcher = (state & WATCHED) != 0 ? waker : null;
        if (watcher != null) {
            Recovery.runOrRetry(watcher);
        }
    }

    /** Tells whether waking the wait would run a threadless turn, and so user's code, in the caller. */
    public final boolean wakesTurn() {
        return (state & WATCHED) != 0 && waker instanceof Trampoline.Turn;
    }

    /** Ends a wait that carries no result, unless it was decided already. */
    public final boolean resume() {
        return end(RESUMED);
    }

    /** Ends the wait with nothing sent or taken, unless it was decided already or a resume is on its way. */
    public final boolean cancel() {
        return abort(CANCELLED);
    }

    /** Ends the wait for an interrupt, unless it was decided already or a resume is on its way. */
    public final boolean interrupt() {
        return abort(INTERRUPTED);
    }

    /** Cancels the wait, or else waits until it is settled. Returns false if it has a result after all. */
    public final boolean giveUp() {
        if (!cancel()) {
            awaitClaimer();
        }
        return !isResumed();
    }

    /** Ends the wait because its time is up, unless it was decided already. */
    public final boolean timeOut() {
        return abort(TIMED_OUT);
    }

    /** Sets what the settler is to run. Returns false, having set nothing, if the wait is settled. Owner only. */
    public final boolean watch(Runnable watcher) {
        waker = watcher;
        for (int round = 0; ; round++) {
            int seen = state;
            if ((seen & PHASE) >= RESUMED) {
                return false;
            }
            if ((seen & PHASE) != OPEN) {
                WaitingPolicy.backOff(round);
            } else if (STATE.compareAndSet(this, seen, seen | WATCHED)) {
                return true;
            }
        }
    }

    /** Tells whether the wait can still be won. */
    public final boolean isOpen() {
        return (state & PHASE) < CLAIMED;
    }

    /** Tells whether the wait has ended and its result can be read. */
    public final boolean isSettled() {
        return (state & PHASE) >= RESUMED;
    }

    @Override
    public final boolean isReady() {
        return isSettled();
    }

    /** Tells whether the wait ended with a result. */
    public final boolean isResumed() {
        return outcome() == RESUMED;
    }

    /** Tells whether the wait ended because its time was up. */
    public final boolean isTimedOut() {
        return outcome() == TIMED_OUT;
    }

    /** Tells whether the wait ended because it was cancelled. */
    public final boolean isCancelled() {
        return outcome() == CANCELLED;
    }

    /** Spins until the thread that has claimed the wait settles it. */
    public final void awaitClaimer() {
        for (int round = 0; !isSettled(); round++) {
            WaitingPolicy.backOff(round);
        }
    }

    /** Describes the wait, for errors and reports. */
    public String operation() {
        return "wait";
    }

    /** Tells whether something that no host schedules may settle the wait. */
    public boolean external() {
        return false;
    }

    /** Tells whether the wait involves something that its user has named, and so should show in a thread dump. */
    public boolean named() {
        return false;
    }

    /** Tells whether the event is one of those that the wait is for. */
    public boolean awaits(Object event) {
        return false;
    }

    /** Ends the wait as interrupted, if that takes no user's code. The caller must then {@link #wake} it. */
    public boolean interruptQuietly() {
        return win(INTERRUPTED);
    }

    /** Is asked before the wait is aborted. False vetoes that, because a resume is on its way. */
    protected boolean unsubscribe() {
        return true;
    }

    final int outcome() {
        return state & PHASE;
    }

    final boolean abort(int outcome) {
        return isOpen() && unsubscribe() && end(outcome);
    }

    private boolean end(int outcome) {
        boolean won = win(outcome);
        if (won) {
            wake();
        }
        return won;
    }

    private boolean win(int phase) {
        for (int seen = awaitNotHeld(); (seen & PHASE) == OPEN; seen = awaitNotHeld()) {
            if (STATE.compareAndSet(this, seen, seen | phase)) {
                return true;
            }
        }
        return false;
    }

    private int awaitNotHeld() {
        for (int round = 0; ; round++) {
            int seen = state;
            if ((seen & PHASE) != HELD) {
                return seen;
            }
            WaitingPolicy.backOff(round);
        }
    }
}
