package dev.parley.handler.internal.wait;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * One call of {@code cancel}, on its way down a tree of scopes and tasks. It takes three steps:
 *
 * <ol>
 *   <li>{@link #mark}: each task is marked, and its wait is ended. Nobody is woken, and no user's code runs.
 *   <li>{@link #release}: the tasks may now act on their marks. One that found its mark sooner has waited for this, so
 *       its clean-up cannot reach a task that is not cancelled yet.
 *   <li>{@link #interrupt}: the threads are woken and interrupted.
 * </ol>
 *
 * <p>Invariants: the lists are confined to the cancelling thread. Marking twice is harmless, so no cancellation waits
 * for another.
 */
public final class Cancellation {
    private final ArrayDeque<Target> unmarked = new ArrayDeque<>(4);
    private final ArrayDeque<CancelState> threads = new ArrayDeque<>(4);
    private final @Nullable Object spared;

    /** Set once every target is marked, by the cancelling thread. */
    private volatile boolean whole;

    /** Set once, by the cancelling thread, even if marking met an error. */
    private volatile boolean released;

    /** A scope, a task or a thread. */
    public interface Target {
        /** Notes the cancellation, and {@linkplain #add adds} what lies beneath. It runs no user's code. */
        void mark(Cancellation by);
    }

    /** Makes a cancellation that leaves the waits for one event open until its last step, so that they may have it. */
    public Cancellation(@Nullable Object spared) {
        this.spared = spared;
    }

    /** Takes all three steps. */
    public static void cancel(Target root) {
        StackRoom.require();
        Cancellation cancellation = new Cancellation(null);
        try {
            cancellation.mark(root);
        } finally {
            cancellation.interrupt();
        }
    }

    /** Marks the whole tree. However this ends, {@link #interrupt} must follow. */
    public void mark(Target root) {
        for (Target target = root; target != null; target = unmarked.poll()) {
            target.mark(this);
        }
        whole = true;
    }

    /** Has a target marked too. */
    public void add(Target target) {
        unmarked.add(target);
    }

    /** Lets the marked tasks go on. */
    public void release() {
        released = true;
    }

    /** Releases the tasks, and interrupts each. */
    public void interrupt() {
        released = true;
        for (CancelState thread = threads.poll(); thread != null; thread = threads.poll()) {
            thread.interrupt();
        }
    }

    /** Tells whether a later cancellation has nothing to add beneath a target that this one has marked. */
    public boolean covers(Cancellation later) {
        return whole && (spared == null || later.spared != null);
    }

    /** Waits, in a task that has found its mark, until the others have theirs. The caller holds no lock. */
    public void awaitRelease() {
        for (int round = 0; !released; round++) {
            WaitingPolicy.backOff(round);
        }
    }

    void interruptLater(CancelState thread) {
        threads.add(thread);
    }

    boolean spares(Wait wait) {
        return spared != null && wait.awaits(spared);
    }
}
