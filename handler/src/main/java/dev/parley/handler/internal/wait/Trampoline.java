package dev.parley.handler.internal.wait;

import dev.parley.handler.Environment;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * Runs work that has no thread of its own on whichever thread made it ready, one turn after another and never one
 * inside another, so that a relay of any length costs no stack.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>Every field is confined to one thread. The queue is empty whenever no turn is running.
 *   <li>A thread runs a bounded number of turns at a stretch, and hands each of the rest to that turn's environment.
 *       One whose stack is all but full runs none.
 *   <li>Nothing that a turn throws reaches the thread that lent itself. The turn is told of it; after a lack of heap
 *       or stack, later and on another thread.
 * </ul>
 */
public final class Trampoline {
    private static final int BUDGET = 256;

    /** Is kept alive by a running turn, since a platform thread holds it only weakly. */
    private final ThreadRecord owner;

    private @Nullable Turn running;
    private @Nullable Turn first;
    private @Nullable Turn last;

    /** One step of threadless work. It may not park, and is in at most one queue at a time, which guards its fields. */
    public abstract static class Turn implements Runnable {
        /** The environment in force during the turn. */
        protected final Environment environment;

        private @Nullable Turn behind;
        private @Nullable Throwable error;

        /** Makes a turn. */
        protected Turn(Environment environment) {
            this.environment = environment;
        }

        /** Takes the turn. */
        protected abstract void take();

        /** Is called in place of {@link #take} after that has thrown, and again for as long as errors cut it short. */
        protected abstract void recover(Throwable thrown);

        /** Tells whether the turn is running for the very code that owns the thread. */
        protected boolean isOwnThread() {
            return false;
        }

        /** Takes the turn now, or, if called from inside one, once that has ended. */
        @Override
        public final void run() {
            ThreadRecord.current().trampoline().run(this);
        }
    }

    Trampoline(ThreadRecord owner) {
        this.owner = owner;
    }

    /** Takes the turn now, even inside another. What it makes ready is still queued. */
    public void runNow(Turn turn) {
        Turn outer = running;
        if (outer == null) {
            Recovery.resume();
            run(turn);
            return;
        }
        try {
            take(turn, true);
        } finally {
            running = outer;
        }
    }

    /** Gives the running turn, or null between stretches. */
    @Nullable
    Turn running() {
        return running;
    }

    private void run(Turn turn) {
        if (running == null && !StackRoom.isEnough()) {
            Recovery.retry(turn);
            return;
        }
        if (last == null) {
            first = turn;
        } else {
            last.behind = turn;
        }
        last = turn;
        if (running != null) {
            return;
        }
        for (int budget = BUDGET; first != null; budget--) {
            Turn next = first;
            first = next.behind;
            next.behind = null;
            last = first == null ? null : last;
            try {
                take(next, budget > 0);
            } finally {
                running = null;
                Reference.reachabilityFence(owner);
            }
        }
    }

    private void take(Turn turn, boolean here) {
        running = turn;
        Throwable earlier = turn.error;
        try {
            if (!here) {
                turn.environment.execute(turn);
            } else if (earlier == null) {
                turn.take();
            } else {
                turn.error = null;
                turn.recover(earlier);
            }
        } catch (Throwable thrown) {
            turn.error = earlier == null ? thrown : earlier;
            // A stack that overflows even in a recovery will never be deep enough.
            if (earlier == null ? Recovery.isPassing(thrown) : Recovery.isOutOfMemory(thrown)) {
                Recovery.retry(turn);
            } else if (earlier == null) {
                take(turn, true);
            } else {
                Failures.report(thrown);
            }
        }
    }
}
