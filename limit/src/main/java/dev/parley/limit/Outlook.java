package dev.parley.limit;

/**
 * What the manager saw at the end of its last turn, and so what it waits for.
 *
 * @param full whether there is no room for the next in line
 * @param evictAt when a holder is to be evicted
 * @param shedAt when a waiter is to be shed
 * @param closed whether there is nothing more to do
 */
record Outlook(boolean full, long evictAt, long shedAt, boolean closed) {
    /** Tells whether something is due sooner than this says. A manager that merely wakes in vain looks again then. */
    boolean isBehind(LimiterCore core) {
        return core.closed || (full && core.answerable() != null) || core.evictAt() < evictAt || core.shedAt() < shedAt;
    }
}
