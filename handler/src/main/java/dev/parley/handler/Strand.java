package dev.parley.handler;

import dev.parley.handler.internal.wait.ThreadRecord;

/** A thread or coroutine, as hosts see it. Every method may be called from any thread. */
public sealed interface Strand permits ThreadRecord {
    /**
     * Finds the caller's strand.
     *
     * @return the strand of the current thread or coroutine
     */
    static Strand current() {
        return ThreadRecord.current();
    }

    /**
     * Gives the thread behind this strand.
     *
     * @return the thread; a coroutine has a virtual one
     */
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

    /**
     * Tells whether the strand is a cancelled task, outside any shielded section.
     *
     * @return true if each of its interruptible waits will throw
     */
    boolean isCancelled();
}
