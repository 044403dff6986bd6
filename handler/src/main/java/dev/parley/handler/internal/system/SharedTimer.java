package dev.parley.handler.internal.system;

import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Keeps time for the whole JVM, on one thread. It runs no user's code: an alarm only hands its action to the workers.
 *
 * <p>Invariants: the class's monitor guards the static fields and each alarm's place. The alarms form a binary heap,
 * which is changed without a call or an allocation, so no error leaves it half changed. The thread is alive while there
 * is an alarm, and wakes by {@code wakeAt}.
 */
public final class SharedTimer {
    private static final long IDLE_NANOS = SharedThreads.IDLE_MILLIS * 1_000_000;
    private static final long ORIGIN = System.nanoTime();
    private static final int FIRST_SIZE = 64;
    private static final int SPARE_SLOTS = 8;
    private static final Runnable LOOP = SharedTimer::loop;

    private static Alarm[] heap = new Alarm[FIRST_SIZE];
    private static int size;
    private static @Nullable Thread thread;
    private static long wakeAt;

    /** What the timer is to do at some time. */
    abstract static class Alarm {
        private long due;

        /** Its index in the heap, or -1. */
        private int place = -1;

        /** Runs on the timer. It is short, and needs no memory. */
        abstract void ring();
    }

    private SharedTimer() {}

    /** Sets an alarm, unless it is set. */
    static synchronized void set(Alarm alarm, long delayNanos) {
        if (alarm.place >= 0) {
            return;
        }
        long now = now();
        alarm.due = now + Math.min(Math.max(0, delayNanos), Long.MAX_VALUE - now);
        // The timer itself takes the spare slots, for its chores, and so needs no memory.
        if (size + (Thread.currentThread() == thread ? 0 : SPARE_SLOTS) >= heap.length) {
            heap = Arrays.copyOf(heap, 2 * heap.length);
        }
        if (thread == null) {
            Thread fresh = SharedThreads.unstarted("parley-timer", LOOP);
            fresh.start();
            thread = fresh;
        } else if (alarm.due < wakeAt) {
            LockSupport.unpark(thread);
            wakeAt = alarm.due;
        }
        move(null, alarm);
    }

    /** Takes an alarm back, if it is set. */
    static synchronized void clear(Alarm alarm) {
        if (alarm.place >= 0) {
            move(alarm, heap[size - 1]);
        }
    }

    private static long now() {
        return System.nanoTime() - ORIGIN;
    }

    /** Puts an alarm into the heap: a new one, or else its last one, in place of one that leaves. */
    @SuppressWarnings("NullAway") // No slot from the size on is read.
    private static void move(@Nullable Alarm leaving, Alarm alarm) {
        int at = leaving == null ? size++ : leaving.place;
        if (leaving != null) {
            leaving.place = -1;
            heap[--size] = null;
        }
        if (alarm == leaving) {
            return;
        }
        for (; at > 0 && heap[(at - 1) / 2].due > alarm.due; at = (at - 1) / 2) {
            heap[at] = heap[(at - 1) / 2];
            heap[at].place = at;
        }
        for (int child = 2 * at + 1; child < size; child = 2 * at + 1) {
            child += child + 1 < size && heap[child + 1].due < heap[child].due ? 1 : 0;
            if (heap[child].due >= alarm.due) {
                break;
            }
            heap[at] = heap[child];
            heap[at].place = at;
            at = child;
        }
        heap[at] = alarm;
        alarm.place = at;
    }

    private static void loop() {
        boolean idled = false;
        while (true) {
            Alarm due = null;
            long sleep;
            synchronized (SharedTimer.class) {
                long now = now();
                if (thread != Thread.currentThread()) {
                    return;
                } else if (size == 0 && idled && now >= wakeAt) {
                    thread = null;
                    return;
                }
                idled = size == 0;
                // Never longer than the idle time, since the alarm that it sleeps for may be cleared.
                sleep = idled ? IDLE_NANOS : Math.min(heap[0].due - now, IDLE_NANOS);
                wakeAt = now + sleep;
                if (sleep <= 0) {
                    due = heap[0];
                    clear(due);
                }
            }
            pass(due, sleep);
        }
    }

    private static void pass(@Nullable Alarm due, long sleep) {
        try {
            if (due != null) {
                due.ring();
            } else {
                // With the flag set it would not sleep.
                Thread.interrupted();
                LockSupport.parkNanos(sleep);
            }
        } catch (OutOfMemoryError passing) {
            SharedThreads.pause();
        }
    }
}
