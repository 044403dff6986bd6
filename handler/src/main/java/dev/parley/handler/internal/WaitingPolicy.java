package dev.parley.handler.internal;

import java.util.concurrent.locks.LockSupport;

/**
 * How one thread passes the time before it sleeps: spin, then yield. Each is skipped, for exponentially more waits,
 * while it has not been paying off, so an idle thread burns nothing and a busy one never sleeps.
 *
 * <p>Every field is confined to that thread. Every spin is bounded, because virtual threads are not time-sliced.
 */
public sealed class WaitingPolicy permits DefaultHandler {
    private static final boolean MULTICORE = Runtime.getRuntime().availableProcessors() > 1;
    private static final int VIRTUAL_SPINS = 64;
    private static final int PLATFORM_SPINS = 1024;
    private static final int MAX_SKIPS = 255;
    private static final int BACK_OFF_SPINS = MULTICORE ? 64 : 0;
    private static final int BACK_OFF_YIELDS = 64;
    private static final long BACK_OFF_NANOS = 50_000;

    private final boolean virtual;
    private int spinPenalty;
    private int spinsToSkip;
    private int yieldPenalty;
    private int yieldsToSkip;

    WaitingPolicy(Thread thread) {
        virtual = thread.isVirtual();
    }

    /** Something that a thread can look at again and again without side effects. */
    public interface Probe {
        /** Tells whether there is no more need to wait. */
        boolean isReady();
    }

    /** Passes one round of waiting for a thread that is a few instructions from letting go of a lock or a claim. */
    public static void backOff(int round) {
        if (round < BACK_OFF_SPINS) {
            Thread.onSpinWait();
        } else if (round < BACK_OFF_SPINS + BACK_OFF_YIELDS) {
            Thread.yield();
        } else {
            // Yielding virtual threads can keep a carrier to themselves; sleeping lets the holder run for certain.
            boolean interrupted = Thread.interrupted();
            LockSupport.parkNanos(BACK_OFF_NANOS);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Waits briefly for the probe, whose cost in spins is given. Returns false if it is time to sleep. */
    boolean linger(Probe probe, int cost) {
        return spin(probe, cost) || yieldFor(probe);
    }

    private boolean spin(Probe probe, int cost) {
        if (spinsToSkip > 0 || !MULTICORE) {
            spinsToSkip--;
            return false;
        }
        for (int left = virtual ? VIRTUAL_SPINS : PLATFORM_SPINS; left > 0; left -= cost) {
            Thread.onSpinWait();
            if (probe.isReady()) {
                spinPenalty = 0;
                return true;
            }
        }
        spinsToSkip = spinPenalty;
        spinPenalty = Math.min(2 * spinPenalty + 1, MAX_SKIPS);
        return false;
    }

    private boolean yieldFor(Probe probe) {
        if (yieldsToSkip > 0) {
            yieldsToSkip--;
            return false;
        }
        for (int left = virtual ? 1 : 2; left > 0; left--) {
            Thread.yield();
            if (probe.isReady()) {
                yieldPenalty = 0;
                return true;
            }
        }
        yieldsToSkip = yieldPenalty;
        yieldPenalty = Math.min(2 * yieldPenalty + 1, MAX_SKIPS);
        return false;
    }
}
