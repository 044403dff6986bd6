package dev.parley.handler.internal.wait;

import org.jspecify.annotations.Nullable;

/**
 * One thread's interrupt flag, and the wait under a host that an interrupt has to end.
 *
 * <p>Invariant: an interrupt is never lost. It is set aside while the thread must wait on, and put back at the end.
 */
public final class InterruptState {
    private final Thread thread;

    /** Counted by the thread itself: up before it clears its flag, and down after it sets it again. */
    private volatile int setAside;

    /** The interruptible wait that is parked through a handler. Written by the thread itself. */
    volatile @Nullable Wait parked;

    /** A wait that an interrupter is about to end itself. Written by it, before it sets the flag and after. */
    private volatile @Nullable Wait leftToInterrupter;

    /** Set before the coroutine starts. */
    private boolean hostDelivers;

    /** How many of those set aside a park has dealt with. A host reads this only while the coroutine is paused. */
    private short heldByParks;

    InterruptState(Thread thread) {
        this.thread = thread;
    }

    /** Clears the flag for the length of a park, and returns whether it was set. If so, the park must put it back. */
    public boolean takeForPark() {
        boolean interrupted = take();
        heldByParks += (short) (interrupted ? 1 : 0);
        return interrupted;
    }

    /** Sets the flag again as that park ends. */
    public void restoreAfterPark() {
        heldByParks--;
        restore();
    }

    /** Keeps a plain interrupt from ending this coroutine's waits until {@link #deliver} is called. */
    public void leaveToHost() {
        hostDelivers = true;
    }

    /** Ends the parked wait if the coroutine has been interrupted. */
    public void deliver() {
        Wait wait = parked;
        if (wait != null && heldByParks == 0 && isSet()) {
            end(wait);
        }
    }

    /** Tells whether the thread is interrupted, even if it has set that aside for now. */
    boolean isSet() {
        // The flag moves both ways, so one look at each could miss it.
        return thread.isInterrupted() || setAside > 0 || thread.isInterrupted();
    }

    /** Interrupts the thread, and gives the parked wait, which the caller must pass to {@link #end}. */
    @Nullable
    Wait raise() {
        // Read first: a wait begun after the interrupt sees the flag for itself, and must not be hit twice.
        Wait wait = parked;
        leftToInterrupter = wait;
        thread.interrupt();
        return wait;
    }

    void end(@Nullable Wait wait) {
        if (wait != null) {
            wait.abort(Wait.INTERRUPTED);
            leftToInterrupter = null;
        }
    }

    /** Gives the wait that a plain interrupt of the paused coroutine ends, if any. */
    @Nullable
    Wait endedWhilePaused() {
        return hostDelivers ? null : parked;
    }

    /** The thread must not end such a wait first, or it could wake its host after the interrupter has moved on. */
    boolean isLeftToInterrupter(Wait wait) {
        return wait == leftToInterrupter;
    }

    /** Clears the flag and returns whether it was set, in which case {@link #restore} must follow. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    boolean take() {
        if (!thread.isInterrupted()) {
            return false;
        }
        setAside++;
        return Thread.interrupted();
    }

    @SuppressWarnings("NonAtomicVolatileUpdate")
    void restore() {
        thread.interrupt();
        setAside--;
    }
}
