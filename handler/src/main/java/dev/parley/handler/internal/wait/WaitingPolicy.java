package dev.parley.handler.internal.wait;

import java.util.concurrent.locks.LockSupport;

/**
 * How one thread passes the time before it sleeps: spin, then yield. Each is skipped, for exponentially more waits,
 * while it has not been paying off, so an idle thread burns nothing and a busy one never sleeps.
 *
 * <p>Sleeping is dear only when it idles a core, which then has to be woken. A yield that comes back late shows that
 * the cores have other work, so the thread sleeps at once for its next waits: the later, the more of them.
 *
 * <p>Every instance field is confined to that thread, and is small because there may be a million threads. Every spin
 * is bounded, because virtual threads are not time-sliced.
 */
public final class WaitingPolicy {
    private static final boolean MULTICORE = Runtime.getRuntime().availableProcessors() > 1;
    private static final int VIRTUAL_SPINS = 64;
    private static final int PLATFORM_SPINS = 256;

    private static final int MAX_SKIPS = 255;

    /**
     * How many failed spins a platform thread may let pass, earning one with each success. Once a crowd of them has
     * taken to yielding, no two are ever spinning together; while they sleep instead, the crowd thins out.
     */
    private static final int PLATFORM_GRACE = 100;

    private static final int MAX_YIELDS = 32;

    /** About what it costs to wake an idle carrier. */
    private static final long VIRTUAL_YIELD_NANOS = 10_000;

    /** A platform thread's sleep is always dear, so its yield is late only if it gave a time slice away. */
    private static final long PLATFORM_YIELD_NANOS = 500_000;

    private static final long LATE_NANOS_PER_SKIP = 1_000;

    /** While yields pay off, only one wait in so many reads the clock before its first. */
    private static final int TIMED_EVERY = 16;

    private static final int BACK_OFF_SPINS = MULTICORE ? 64 : 0;
    private static final int BACK_OFF_YIELDS = 64;
    private static final long BACK_OFF_NANOS = 50_000;

    private final boolean virtual;

    /** Below zero while there is grace left. */
    private short spinPenalty;

    private short spinsToSkip;
    private short yieldPenalty;
    private short yieldsToSkip;
    private byte yields;

    WaitingPolicy(Thread thread) {
        virtual = thread.isVirtual();
    }

    /** Something that a thread can look at again and again without side effects. */
    public interface Probe {
        /** Tells whether there is no more need to wait. */
        boolean isReady();

        /** Gives how many spins to let pass before the first look, so that a partner can get ahead. */
        default int headStart() {
            return 0;
        }

        /** Tells whether the partner has got as far as it can, which ends the head start. */
        default boolean partnerHasStopped() {
            return false;
        }

        /**
         * Tells whether the partner got so little done in the head start that the core is better given to other work.
         */
        default boolean partnerIsSlow() {
            return false;
        }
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
            if (interrupted) {
                // An interrupt also leaves a permit, which would end the sleep at once.
                LockSupport.parkNanos(1);
            }
            LockSupport.parkNanos(BACK_OFF_NANOS);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Spins, if another core could be getting something done meanwhile. */
    static void pause(int spins) {
        for (int left = MULTICORE ? spins : 0; left > 0; left--) {
            Thread.onSpinWait();
        }
    }

    /** Waits briefly for the probe, whose cost in spins is given. Returns false if it is time to sleep. */
    boolean linger(Probe probe, int cost) {
        if (spinsNext() && spin(probe, cost)) {
            return true;
        }
        if (spinsToSkip > 0) {
            spinsToSkip--;
        }
        if (yieldsToSkip > 0) {
            yieldsToSkip--;
            return false;
        }
        return yieldFor(probe);
    }

    boolean spinsNext() {
        return MULTICORE && spinsToSkip == 0;
    }

    /** Spins for a probe that costs so many spins. If that is in vain, the rest of this wait does without. */
    public boolean spin(Probe probe, int cost) {
        int headStart = probe.headStart();
        int given = 0;
        for (; given < headStart && !probe.partnerHasStopped(); given++) {
            Thread.onSpinWait();
        }
        boolean partnerIsSlow = given == headStart && probe.partnerIsSlow();
        for (int left = partnerIsSlow ? 0 : virtual ? VIRTUAL_SPINS : PLATFORM_SPINS; left > 0; left -= cost) {
            Thread.onSpinWait();
            if (probe.isReady()) {
                spinPenalty = (short)
                        (spinPenalty > 0 || virtual ? spinPenalty / 2 : Math.max(spinPenalty - 1, -PLATFORM_GRACE));
                return true;
            }
        }
        spinsToSkip = (short) (Math.max(spinPenalty, 0) + 1);
        spinPenalty = raised(spinPenalty);
        if (!virtual) {
            // The partner may be queued on this very core. Yielding would keep it there; a sleep lets it move.
            yieldsToSkip++;
        }
        return false;
    }

    private boolean yieldFor(Probe probe) {
        boolean timed = yieldPenalty > 0 || yields++ % TIMED_EVERY == 0;
        long start = timed ? System.nanoTime() : 0;
        for (int count = 1; ; count++) {
            Thread.yield();
            boolean ready = probe.isReady();
            long late = timed ? System.nanoTime() - start - (virtual ? VIRTUAL_YIELD_NANOS : PLATFORM_YIELD_NANOS) : 0;
            if (late > 0 || (!ready && count == MAX_YIELDS)) {
                int crowd = Math.clamp(late / LATE_NANOS_PER_SKIP, 0, MAX_SKIPS);

                spinsToSkip = (short) Math.max(spinsToSkip, crowd);
                yieldsToSkip = (short) Math.max(yieldPenalty, crowd);
                yieldPenalty = raised(yieldsToSkip);
                return ready;
            }
            if (ready) {
                yieldPenalty = (short) (yieldPenalty / 2);
                return true;
            }
            if (!timed) {
                timed = true;
                start = System.nanoTime();
            }
        }
    }

    private static short raised(int penalty) {
        return (short) Math.min(penalty + Math.max(penalty, 0) + 1, MAX_SKIPS);
    }
}
