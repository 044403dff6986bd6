package dev.parley.handler.internal;

import dev.parley.handler.Environment;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Runs work that has no thread of its own on whichever thread made it ready, one turn after another and never one
 * inside another, so that a relay of any length costs no stack.
 *
 * <p>Invariants: every field is confined to one thread. The queue is empty whenever no turn is running. A thread runs a
 * bounded number of turns at a stretch, and hands each of the rest to that turn's environment.
 */
public final class Trampoline {
    private static final int BUDGET = 256;

    private final ArrayDeque<Turn> queue = new ArrayDeque<>(4);
    private @Nullable Environment environment;

    /** One step of threadless work. It may not park. */
    public interface Turn {
        /** Gives the environment in force during the turn. */
        Environment environment();

        /** Takes the turn. */
        void take();
    }

    /** Takes the turn now, or, if called from inside one, once that has ended. */
    public void run(Turn first) {
        if (environment != null) {
            queue.add(first);
            return;
        }
        int budget = BUDGET;
        for (Turn turn = first; turn != null; turn = queue.poll()) {
            try {
                if (budget-- > 0) {
                    environment = turn.environment();
                    turn.take();
                } else {
                    handOver(turn);
                }
            } catch (Throwable failure) {
                Failures.report(failure);
            }
        }
        environment = null;
    }

    /** Takes the turn now, even inside another. What it makes ready still waits its turn. */
    public void runNow(Turn turn) {
        Environment outer = environment;
        if (outer == null) {
            run(turn);
            return;
        }
        environment = turn.environment();
        try {
            turn.take();
        } finally {
            environment = outer;
        }
    }

    /** Gives the running turn's environment, or null between stretches. */
    @Nullable
    Environment environment() {
        return environment;
    }

    private static void handOver(Turn turn) {
        turn.environment().execute(() -> ThreadRecord.current().trampoline().run(turn));
    }
}
