package dev.parley.limit;

import dev.parley.events.OfferLock;
import dev.parley.events.OfferQueue;
import dev.parley.events.Unit;
import dev.parley.handler.Environment;
import dev.parley.handler.Suspension;
import dev.parley.limit.Request.Stage;
import org.jspecify.annotations.Nullable;

/**
 * All that a limiter's callers and its manager share, and each step of a request through it.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>The lock guards the mutable fields, here and in the parts. A method that needs it says that it takes it;
 *       otherwise the caller holds it. Nobody is answered, no clock is read and no user's code runs under it.
 *   <li>A request is in the line just while it is waiting, and is counted in the occupancy just while it is chosen or
 *       holds. It holds only once its caller's sync has been claimed.
 *   <li>Whatever allocates comes first in a step, and leaving allocates nothing, so a full heap loses no place.
 *   <li>Whoever changes anything lets go through {@link #unlock}, which tells the manager if it has more to do.
 * </ul>
 */
final class LimiterCore {
    /** The time of what is not due at all. Other times count from the limiter's making. */
    static final long NEVER = Long.MAX_VALUE;

    final Settings settings;
    final Environment environment = Suspension.environment();
    final OfferLock lock = new OfferLock();
    final Occupancy places;
    final Line line;
    final Figures figures = new Figures();
    final @Nullable Sampler sampler;

    /** Is ready while anybody waits. */
    final OfferQueue<Unit, Unit> next;

    /** Is ready once the manager's outlook would make it miss something. */
    final OfferQueue<Outlook, Unit> change;

    private final long start = environment.nanoTime();

    /** The latest time that anybody has brought, while some were waiting. */
    private long now;

    /** What the manager saw when it last looked. */
    private Outlook seen = new Outlook(false, NEVER, NEVER, false);

    /** The waiters that a shrink could leave too heavy. */
    private final Ranking<Request> heavy = new Ranking<>();

    private int waiting;
    private long wanted;

    /** Set once, and may be read without the lock, as may the next. */
    volatile boolean closed;

    /** The manager's, if that is why it is closed. */
    volatile @Nullable Throwable failure;

    LimiterCore(Settings settings, int limit) {
        this.settings = settings;
        places = new Occupancy(settings, limit);
        FairLine fair =
                new FairLine(places::taken, settings.isAdaptive() || settings.overLimit() == OverLimit.KILL_OLD);
        line = settings.isAdaptive() ? fair : new LateLine(fair);
        sampler = settings.isAdaptive() ? new Sampler(lock, places) : null;
        next = new OfferQueue<>(lock, "next in line", any -> waiting > 0, unit -> unit);
        change = new OfferQueue<>(lock, "change to " + this, outlook -> outlook.isBehind(this), outlook -> Unit.UNIT);
    }

    /** Reads the clock, without the lock. */
    long clock() {
        return environment.nanoTime() - start;
    }

    /** Makes a request, without the lock. */
    Request newRequest(Terms terms) {
        return new Request(terms, clock(), settings.overLimit() == OverLimit.KILL_OLD ? new Holding() : null);
    }

    /** Takes the lock, at a time that was read just before. */
    void lock(long time) {
        lock.lock();
        if (waiting > 0) {
            now = Math.max(now, time);
        }
    }

    void unlock() {
        if (closed || (waiting > 0 && (!seen.full() || seen.isBehind(this)))) {
            next.signal();
            change.signal();
        }
        lock.unlock();
    }

    /** Lets go, and then grants the request whose caller has been claimed, if there is one. */
    void unlock(@Nullable Request claimed) {
        try {
            unlock();
        } finally {
            if (claimed != null) {
                claimed.grant();
            }
        }
    }

    /** Is called by the manager at the end of a turn. */
    Outlook look() {
        seen = new Outlook(waiting == 0 ? places.isFull() : answerable() == null, evictAt(), shedAt(), closed);
        return seen;
    }

    /** Counts the waiters. Without the lock it is only a hint. */
    int waiting() {
        return waiting;
    }

    /** Tells whether a newcomer could enter with no wait, and without passing anybody. */
    boolean isOpenTo(Request request) {
        return waiting == 0 && !closed && places.fits(request);
    }

    void enqueue(Request request) {
        line.add(request);
        request.stage = Stage.WAITING;
        now = Math.max(now, request.since);
        waiting++;
        wanted += request.terms.weight();
        if (request.terms.weight() > 1) {
            // If this fails, so does the sync, which then withdraws the request.
            request.byWeight = new Ring.Link<>(request);
            heavy.put(request.byWeight, request.terms.weight());
        }
    }

    /** Gives a waiter that can be answered now: one that will never fit, or else the next in line if that does. */
    @Nullable
    Request answerable() {
        Request tooHeavy = tooHeavy();
        if (tooHeavy != null || waiting == 0 || places.isFull()) {
            return tooHeavy;
        }
        // A line no longer than the limit is served in order in about the time that the work takes.
        long stoodBefore = sampler == null || waiting <= places.limit() ? Long.MIN_VALUE : now - sampler.inOrderNanos();
        Request first = line.next(now, stoodBefore);
        return places.fits(first) ? first : null;
    }

    /** Sets a request's places aside for it. */
    void choose(Request request) {
        line.entered(request);
        places.take(request);
        dequeue(request);
        request.stage = Stage.CHOSEN;
    }

    /** Lets a chosen request in, unless its caller has gone. If so, a caller with a reply must then be granted it. */
    boolean confirm(Request request) {
        if (request.stage != Stage.CHOSEN
                || (request.reply != null && !request.reply.offer().claim())) {
            remove(request);
            return false;
        }
        long time = request.reply == null ? request.since : Math.max(now, request.since);
        places.entered(request, time - request.since);
        request.since = time;
        request.stage = Stage.HELD;

        if (sampler != null) {
            sampler.entered(request);
        }
        return true;
    }

    /** Takes a request out, however far it has come. Returns false if it was out already. */
    boolean remove(Request request) {
        Stage was = request.stage;
        dequeue(request);
        if (was == Stage.CHOSEN || was == Stage.HELD) {
            places.giveBack(request);
            line.left(request);
        }
        request.stage = Stage.GONE;
        return was != Stage.GONE;
    }

    /** Takes a holder out. Returns false if it was out already. */
    boolean leave(Request request, Exit exit, long time) {
        if (request.stage == Stage.HELD) {
            long nanos = Math.max(0, time - request.since);
            places.left(nanos);
            figures.left(exit);
            if (sampler != null) {
                sampler.left(request, nanos, request.evicted ? Exit.BROKEN_OFF : exit, waiting > 0);
            }
        }
        return remove(request);
    }

    /** Gives the holder to evict next, if the waiters need one. */
    @Nullable
    Request victim() {
        return tooHeavy() == null ? places.victimFor(wanted) : null;
    }

    /** Tells when that holder's protection ends. */
    long evictAt() {
        Request victim = victim();
        return victim == null ? NEVER : later(victim.since, settings.protectNanos());
    }

    /** Tells when a waiter will have waited too long. */
    long shedAt() {
        Request stale = line.sheddable(now);
        return stale == null
                ? NEVER
                : later(stale.since, sampler == null ? LateLine.PATIENCE_NANOS : sampler.patienceNanos());
    }

    /** Takes the lock, and changes the limit. */
    void resize(int limit) {
        OfferLock.requireStackRoom();
        lock(clock());
        int before = places.limit();
        places.resize(limit);
        figures.limitChanges += before == limit ? 0 : 1;
        unlock();
        if (before != limit) {
            new Recorded.LimitChange(before, limit).commitFor(settings.name());
        }
    }

    @Override
    public String toString() {
        return "limiter '" + settings.name() + "'";
    }

    private @Nullable Request tooHeavy() {
        Request heaviest = heavy.size() == 0 ? null : heavy.highest().last();
        return heaviest != null && places.canNeverFit(heaviest.terms) ? heaviest : null;
    }

    private void dequeue(Request request) {
        if (request.stage == Stage.WAITING) {
            line.remove(request);
            waiting--;
            wanted -= request.terms.weight();
            if (request.byWeight != null) {
                heavy.remove(request.byWeight);
            }
        }
    }

    private static long later(long time, long nanos) {
        return nanos > NEVER - time ? NEVER : time + nanos;
    }
}
