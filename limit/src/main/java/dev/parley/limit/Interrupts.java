package dev.parley.limit;

import dev.parley.handler.Strand;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps account of the interrupts that evictions and other stops send, since a thread has one flag however many permits
 * it holds, of however many limiters.
 *
 * <p>Invariant: a strand has an entry just while it is tied to a permit whose eviction interrupted it. An interrupt is
 * counted before it is sent, and the flag is cleared only under the entry's lock, so none is cleared uncounted.
 */
final class Interrupts {
    private static final ConcurrentHashMap<Strand, Sent> SENT = new ConcurrentHashMap<>();

    /** How many evictions have interrupted a strand, and whether something else had done so before the first. */
    private record Sent(int count, boolean setBefore) {}

    private Interrupts() {}

    static void send(Strand holder) {
        SENT.compute(
                holder,
                (strand, sent) ->
                        sent == null ? new Sent(1, strand.isInterrupted()) : new Sent(sent.count + 1, sent.setBefore));
        holder.interrupt();
    }

    /** Ends one eviction. On the holder's own thread, the flag is left set only if there is another reason for it. */
    static void retract(Strand holder) {
        SENT.computeIfPresent(holder, (strand, sent) -> {
            if (strand.thread() == Thread.currentThread()) {
                Thread.interrupted();
                if (sent.count > 1 || sent.setBefore || strand.isCancelled()) {
                    strand.thread().interrupt();
                }
            }
            return sent.count > 1 ? new Sent(sent.count - 1, sent.setBefore) : null;
        });
    }
}
