package dev.parley.handler.internal.wait;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Remembers some of the threads that have no host and are not cancelled. Asking here is quicker than finding a thread's
 * record, which would be a third of the cost of a send that need not wait.
 *
 * <p>Invariants: a thread adds only itself, and then looks at its record again. Whoever gives it a host or cancels it
 * writes that first, and then removes it. So one of them sees the other. A thread may push another out at any time.
 */
public final class PlainThreads {
    private static final int SLOTS = 1 << 12;

    /** Thread ids, which are positive and keep no thread alive. */
    private static final AtomicLongArray IDS = new AtomicLongArray(SLOTS);

    private PlainThreads() {}

    /** Tells whether the thread is certainly plain. It may be asked under a lock. */
    public static boolean has(Thread thread) {
        return IDS.get(slot(thread)) == thread.threadId();
    }

    static void add(Thread thread) {
        IDS.set(slot(thread), thread.threadId());
    }

    static void remove(Thread thread) {
        IDS.compareAndSet(slot(thread), thread.threadId(), 0);
    }

    private static int slot(Thread thread) {
        return (int) thread.threadId() & (SLOTS - 1);
    }
}
