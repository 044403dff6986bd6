package dev.parley.limit;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps callers who may have given up unseen from starving those who are still there. In order of arrival, a queue that
 * keeps growing ends up serving only those who have gone. So while it grows, such a waiter soon becomes <em>late</em>,
 * and goes behind its key's fresh ones. The late get the places that nobody else wants and a few of the rest, since
 * they may only be patient. A queue that has stopped growing, as after a burst, makes nobody late and sheds nobody.
 *
 * <p>The limiter's lock guards every field.
 */
final class LateLine implements Line {
    /** A late waiter is shed after so long, if the queue is still growing then. */
    static final long PATIENCE_NANOS = 30_000_000_000L;

    private static final long INTERVAL_NANOS = 250_000_000;
    private static final int GROWN_TO_BE_LATE = 2;

    /** A queue of patient clients in a loop may grow twice running by chance, but not so often. */
    private static final int GROWN_TO_SHED = 8;

    private static final int FRESH_FOR_EACH_LATE = 19;

    private final FairLine inner;
    private final Ring<Request> fresh = new Ring<>(0L);
    private final Ring<Request> late = new Ring<>(0L);
    private long intervalEnd;

    /** Of those who may leave unseen, how many more have joined than entered in this interval. */
    private long growth;

    private int intervalsGrown;
    private int freshSinceLate;

    LateLine(FairLine inner) {
        this.inner = inner;
    }

    @Override
    public void add(Request request) {
        Ring.Link<Request> link = request.terms.mayLeaveUnseen() ? new Ring.Link<>(request) : null;
        inner.add(request);
        if (link != null) {
            intervalsGrown(request.since);
            growth++;
            request.byLateness = link;
            fresh.add(link);
        }
    }

    @Override
    public void remove(Request request) {
        if (request.byLateness != null) {
            request.byLateness.remove();
        }
        inner.remove(request);
    }

    @Override
    public void entered(Request request) {
        inner.entered(request);
        Ring.Link<Request> link = request.byLateness;
        if (link != null) {
            growth--;
        }
        if (late.first() != null) {
            freshSinceLate =
                    link != null && link.ring() == late ? 0 : Math.min(freshSinceLate + 1, FRESH_FOR_EACH_LATE);
        }
    }

    @Override
    public void left(Request request) {
        inner.left(request);
    }

    @Override
    public Request next(long now, long stoodBefore) {
        if (fresh.first() != null && intervalsGrown(now) >= GROWN_TO_BE_LATE) {
            makeLate(now - INTERVAL_NANOS);
        }
        Request next = inner.next(now, stoodBefore);
        Request owed = freshSinceLate == FRESH_FOR_EACH_LATE ? late.first() : null;
        return owed != null && owed.terms.priority() == next.terms.priority() ? owed : next;
    }

    @Override
    public Request leastUrgent() {
        return inner.leastUrgent();
    }

    @Override
    public @Nullable Request oldest() {
        return inner.oldest();
    }

    @Override
    public @Nullable Request sheddable(long now) {
        return late.first() != null && intervalsGrown(now) == GROWN_TO_SHED ? late.first() : null;
    }

    /** Closes the interval if it is over, and tells for how many running the queue has grown. */
    private int intervalsGrown(long now) {
        if (now >= intervalEnd) {
            boolean running = now - intervalEnd < INTERVAL_NANOS;
            intervalsGrown = running && growth > 0 ? Math.min(intervalsGrown + 1, GROWN_TO_SHED) : 0;
            intervalEnd = (running ? intervalEnd : now) + INTERVAL_NANOS;
            growth = 0;
        }
        return intervalsGrown;
    }

    private void makeLate(long cameBefore) {
        try {
            for (Request first = fresh.first(); first != null && first.since < cameBefore; first = fresh.first()) {
                inner.moveBehind(first);
                Ring.Link<Request> link = Objects.requireNonNull(first.byLateness);
                link.remove();
                late.add(link);
            }
        } catch (OutOfMemoryError ignored) {
            // The rest stay fresh for now.
        }
    }
}
