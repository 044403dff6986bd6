package dev.parley.limit;

import dev.parley.limit.LimitExceededException.Reason;
import java.time.Duration;
import java.util.Map;

/**
 * A limiter's figures at one moment. They reflect every acquire, release and resize that had returned by then.
 *
 * @param limit how many places there are
 * @param active how many are held, by evicted holders too; after a shrink this may be over the limit
 * @param waiting how many callers are in the queue
 * @param admitted how many were ever given a place
 * @param rejected how many were ever refused, counting each empty {@link Lane#tryAcquire}, but not those who gave up
 * @param evicted how many holders were ever evicted
 * @param reclaimed how many permits were ever taken back from holders that did not close them
 * @param leaked how many of those had been forgotten
 * @param dropped how many holders' work timed out or was refused downstream
 * @param limitChanges how often the limit has changed
 * @param waited the time that those admitted spent in the queue, in all
 * @param held the time for which those who have left held their places, in all
 * @param refusals how many were refused for each reason, which add up to {@code rejected}
 */
public record Stats(
        int limit,
        int active,
        int waiting,
        long admitted,
        long rejected,
        long evicted,
        long reclaimed,
        long leaked,
        long dropped,
        long limitChanges,
        Duration waited,
        Duration held,
        Map<Reason, Long> refusals) {}
