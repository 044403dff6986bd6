package dev.parley.handler.internal.wait;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Whether one thread is cancelled, and the wait that a cancellation has to end.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>The thread writes {@code current} and then reads {@code cause}, before anyone can commit that wait. A canceller
 *       does the reverse. So no interruptible wait commits once the thread is marked.
 *   <li>A cancellation acts only outside a shield; the monitor makes that check and the act one step.
 *   <li>The thread is told once: by an interrupt, or by a wait that throws. No interrupt follows it into its clean-up.
 * </ul>
 */
public final class CancelState implements Cancellation.Target {
    /** Stands for a short spin that has no word to decide it. A canceller waits until it is over. */
    public static final Wait SPINNING = new Wait();

    private static final VarHandle CURRENT = Handles.field(MethodHandles.lookup(), "current", Wait.class);

    private final ThreadRecord record;

    /** Set once, under the monitor. */
    private volatile @Nullable Cancellation cause;

    /** Written by the thread itself, under the monitor. */
    private volatile int shields;

    /** The thread's outermost interruptible wait. Written by the thread itself. */
    private volatile @Nullable Wait current;

    /** A wait that a mark has ended, and that has yet to be woken. Guarded by the monitor, as is the next. */
    private @Nullable Wait ended;

    private boolean told;

    /** The task that the thread is running; any other thread cannot be cancelled. Confined to the thread. */
    private Cancellation.@Nullable Target task;

    CancelState(ThreadRecord record) {
        this.record = record;
    }

    /** Gives the task that the calling thread is running, if any. */
    public Cancellation.@Nullable Target task() {
        return task;
    }

    /** Notes the task that the calling thread runs from now on. */
    public void runs(Cancellation.@Nullable Target next) {
        task = next;
    }

    /** Lets a cancellation end a wait. If there has been one, it returns false, and the caller must end the wait. */
    public boolean enter(Wait wait) {
        if (task == null || record.threadless()) {
            return true;
        }
        Wait outer = current;
        if (outer == null || outer == SPINNING) {
            current = wait;
        }
        return !isMarked();
    }

    /** Forgets a wait that is over. */
    public void leave(Wait wait) {
        if (current == wait) {
            // Release is enough: a canceller that reads the old wait finds it settled.
            CURRENT.setRelease(this, (Wait) null);
        }
    }

    @Override
    public synchronized void mark(Cancellation by) {
        by.interruptLater(this);
        if (cause == null) {
            cause = by;
        }
        PlainThreads.remove(record.thread());
        record.markScopes(by);
        Wait wait = current;
        for (int round = 0; wait == SPINNING; wait = current) {
            WaitingPolicy.backOff(round++);
        }
        if (shields == 0 && wait != null && !by.spares(wait) && wait.interruptQuietly()) {
            ended = wait;
        }
    }

    /** Begins a section that cancellation does not reach. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    public synchronized void shield() {
        if (shields++ == 0 && cause != null) {
            Thread.interrupted();
        }
    }

    /** Ends that section, and delivers a cancellation that it held off. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    public void unshield() {
        synchronized (this) {
            shields--;
        }
        if (tell()) {
            record.thread().interrupt();
        }
    }

    /** Gives the cancellation that is in force outside shields, once the thread may act on it. */
    public @Nullable Cancellation inForce() {
        Cancellation by = cause;
        if (by == null || shields > 0) {
            return null;
        }
        by.awaitRelease();
        return by;
    }

    /** Tells whether the thread must commit nothing more. It does not wait, and so may be asked under a lock. */
    boolean isMarked() {
        return cause != null && shields == 0;
    }

    boolean wasEverCancelled() {
        return cause != null;
    }

    int shields() {
        return shields;
    }

    /** Notes that the thread is about to learn of its cancellation. Returns false if none is in force. */
    boolean tell() {
        if (inForce() == null) {
            return false;
        }
        synchronized (this) {
            told = true;
        }
        return true;
    }

    /** Takes a cancellation's last step. */
    void interrupt() {
        Wait toWake;
        Wait stillOpen;
        synchronized (this) {
            toWake = ended;
            ended = null;
            stillOpen = shields == 0 && current != SPINNING ? current : null;
        }
        if (toWake != null) {
            toWake.wake();
        } else if (stillOpen != null) {
            stillOpen.abort(Wait.INTERRUPTED);
        }
        Wait parked = null;
        synchronized (this) {
            if (!told && shields == 0) {
                told = true;
                parked = record.interrupts().raise();
            }
        }
        record.interrupts().end(parked);
    }
}
