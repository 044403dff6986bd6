package dev.parley.handler.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * A one-word lock for sections of a few instructions, meant to be extended so that it shares a cache line with what it
 * guards. It is not reentrant. A holder never parks and never runs a user's code.
 */
public class SpinLock {
    private static final VarHandle LOCKED = Handles.field(MethodHandles.lookup(), "locked", int.class);

    /** The longest gap between two looks at a busy lock, in spins; it bounds the courtesy to twice as many. */
    private static final int LONGEST_GAP = 256;

    private volatile int locked;

    /** Counts the unlocks. Written under the lock; contenders read it without, as a hint. */
    private int turns;

    /** Takes the lock. */
    public final void lock() {
        lock(1);
    }

    /**
     * Takes the lock. After a collision it stays away, at first for so many spins, while others are getting work done: a
     * run of turns on one core is far cheaper than turns that alternate.
     */
    public final void lock(int firstGap) {
        if (!tryLock()) {
            contend(firstGap);
        }
    }

    /** Releases the lock. */
    public final void unlock() {
        turns++;
        // Release is enough: nobody sleeps on this word.
        LOCKED.setRelease(this, 0);
    }

    private boolean tryLock() {
        return LOCKED.compareAndSet(this, 0, 1);
    }

    private void contend(int firstGap) {
        for (int gap = firstGap; gap <= LONGEST_GAP; gap *= 2) {
            int before = turns;
            WaitingPolicy.pause(gap);
            if (locked == 0 && turns - before <= 1 && tryLock()) {
                return;
            }
        }
        for (int round = 0; locked != 0 || !tryLock(); round++) {
            WaitingPolicy.backOff(round);
        }
    }
}
