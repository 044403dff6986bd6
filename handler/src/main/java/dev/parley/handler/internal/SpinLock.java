package dev.parley.handler.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * A one-word lock for sections of a few instructions, meant to be extended so that it shares a cache line with what it
 * guards. It is not reentrant. A holder never parks and never runs a user's code.
 */
public class SpinLock {
    private static final VarHandle LOCKED = Handles.field(MethodHandles.lookup(), "locked", int.class);

    private volatile int locked;

    /** Takes the lock as soon as it is free. */
    public final void lock() {
        lock(1);
    }

    /** Takes the lock, staying away for some spins after each collision so that the holder gets a run of turns. */
    public final void lock(int stayAway) {
        if (!LOCKED.compareAndSet(this, 0, 1)) {
            contend(stayAway);
        }
    }

    /** Releases the lock. */
    public final void unlock() {
        // Release is enough: nobody sleeps on this word.
        LOCKED.setRelease(this, 0);
    }

    private void contend(int stayAway) {
        int round = 0;
        do {
            for (int i = 1; i < stayAway; i++) {
                Thread.onSpinWait();
            }
            WaitingPolicy.backOff(round++);
        } while (locked != 0 || !LOCKED.compareAndSet(this, 0, 1));
    }
}
