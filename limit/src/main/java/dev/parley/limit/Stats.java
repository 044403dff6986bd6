package dev.parley.limit;

/**
 * A limiter's counts, which reflect every acquire, release and resize that had returned when they were read.
 *
 * @param limit how many may hold a place at once
 * @param active how many hold one, evicted or not; after a shrink this may be over the limit
 * @param waiting how many have asked and have no answer yet
 * @param admitted how many were ever given a place
 * @param rejected how many were ever refused, counting each empty {@link Limiter#tryAcquire}, but not those who gave up
 * @param evicted how many holders were ever told to stop
 * @param reclaimed how many places were ever taken back from holders that died or were abandoned
 */
public record Stats(int limit, int active, int waiting, long admitted, long rejected, long evicted, long reclaimed) {}
