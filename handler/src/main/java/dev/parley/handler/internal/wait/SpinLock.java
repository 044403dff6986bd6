package dev.parley.handler.internal.wait;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * A one-word lock for sections of a few instructions, meant to be extended so that it shares a cache line with what it
 * guards. It is not reentrant. A holder never parks and never runs a user's code. It makes sure of its
 * {@link StackRoom} first.
 */
public class SpinLock {
    private static final VarHandle LOCKED = Handles.field(MethodHandles.lookup(), "locked", int.class);

    /** How many times a contender finds the lock busy before it stops giving way. */
    private static final int MAX_LOOKS = 16;

    /** One while held. A subclass clears it itself if its stack is too full to call {@link #unlock}. */
    protected volatile int locked;

    /** Takes the lock. */
    public final void lock() {
        lock(1);
    }

    /**
     * Takes the lock. After a collision it stays away, so many spins at a time: a run of holds on one core is far
     * cheaper than holds that alternate.
     */
    public final void lock(int gap) {
        if (!tryLock()) {
            contend(gap);
        }
    }

    /** Tells whether anybody holds the lock. */
    public final boolean isLocked() {
        return locked != 0;
    }

    /** Releases the lock. */
    public final void unlock() {

        // Release is enough: nobody sleeps on this word.
        LOCKED.setRelease(this, 0);
    }

    private boolean tryLock() {
        return LOCKED.compareAndSet(this, 0, 1);
    }

    private void contend(int gap) {
        for (int look = 0; look < MAX_LOOKS; look++) {

            WaitingPolicy.pause(gap);
            if (locked == 0 && tryLock()) {
                return;
            }
        }
        for (int round = 0; locked != 0 || !tryLock(); round++) {
            WaitingPolicy.backOff(round);
        }
    }
}
