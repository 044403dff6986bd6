package dev.parley.handler;

import dev.parley.handler.internal.wait.ThreadRecord;

/** A thread or coroutine, as hosts see it. Every method may be called from any thread. */
public sealed interface Strand permits ThreadRecord {
    /** {@return the strand of the calling thread or coroutine} */
    static Strand current() {
        return ThreadRecord.current();
    }

    /** {@return the thread behind this strand, which for a coroutine is a virtual one} */
    Thread thread();

    /**
     * Interrupts the thread. If it waits through a host, that wait is settled before this call returns, which keeps a
     * seeded host deterministic where {@link Thread#interrupt} would race with it.
     */
    void interrupt();

    /**
     * Tells whether an interrupt is pending. Unlike {@link Thread#isInterrupted}, this also sees one that the strand
     * has set aside for the length of an uninterruptible wait.
     *
     * @return true if the strand's next interruptible wait would throw for an interrupt
     */
    boolean isInterrupted();

    /** {@return whether it is a cancelled task outside any shield, so that its interruptible waits throw} */
    boolean isCancelled();
}
