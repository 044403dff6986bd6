package dev.parley.limit;

import dev.parley.events.OfferQueue;

/**
 * The limiter's one short cut: while places simply pass from one caller to the next, they do so with no turn of the
 * manager. A newcomer takes a free place that nobody waits for, and a holder that leaves hands its place to the next in
 * line. So nobody waits for a manager that is busy, or has no carrier.
 */
final class FastPath {
    private final LimiterCore core;

    /** Is always ready. It is a queue so that it heeds an interrupt, a cancellation and the host as any wait does. */
    private final OfferQueue<Request, Boolean> entry;

    FastPath(LimiterCore core) {
        this.core = core;
        this.entry = new OfferQueue<>(core.lock, "enter(" + core.settings.name() + ")", any -> true, this::take);
    }

    /** Takes a free place, unless the caller is interrupted. If it gives false, the caller must go on to ask. */
    boolean enter(Request request) throws InterruptedException {
        return core.waiting() == 0 && entry.perform(request);
    }

    /** Takes a free place. */
    boolean tryEnter(Request request) {
        return entry.poll(request).get();
    }

    /** Gives a request's places back, without waiting. Returns false if that was done before. */
    boolean leave(Request request, Exit exit) {
        long now = core.clock();
        core.lock(now);
        boolean left = core.leave(request, exit, now);
        Request next = core.answerable();
        boolean handed = false;
        if (next != null && core.places.fits(next)) {
            core.choose(next);
            handed = core.confirm(next);
        }
        core.unlock(handed ? next : null);
        if (left && request.hold != null) {
            request.hold.commitFor(core.settings.name());
        }
        return left;
    }

    private boolean take(Request request) {
        if (!core.isOpenTo(request)) {
            return false;
        }
        core.choose(request);
        return core.confirm(request);
    }
}
