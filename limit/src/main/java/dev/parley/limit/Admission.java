package dev.parley.limit;

import static dev.parley.events.Unit.UNIT;
import static java.util.Objects.requireNonNull;

import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.task.Manager;
import dev.parley.limit.LimitExceededException.Reason;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A limiter's manager. It lets the next in line in while there is room, evicts, sheds, and moves an adaptive limit.
 *
 * <p>Invariants: whatever it has seen may have changed by the time that it acts, so each act checks under the lock. It
 * runs no user's code and interrupts nobody in a turn; that goes to its environment. Its choice has priorities, and so
 * never asks the core for a hint without the lock. However it ends, the requests are closed or failed.
 */
final class Admission {
    private final LimiterCore core;
    private final Requests requests;

    /** What it knows between two turns. A fixed limit has no controller. */
    private record State(Outlook seen, @Nullable Controller controller) {}

    private Admission(LimiterCore core, Requests requests) {
        this.core = core;
        this.requests = requests;
    }

    static void start(LimiterCore core, Requests requests) {
        Admission admission = new Admission(core, requests);
        Settings.Bounds bounds = core.settings.bounds();
        Controller controller = bounds == null ? null : Controller.start(core.places.limit(), bounds);
        if (controller != null) {
            requireNonNull(core.sampler).begin(controller);
        }
        State first = admission.look(controller);
        Manager.Builder<State> loop = Manager.of(core.settings.name(), first, admission::step)
                .until(state -> state.seen.closed())
                .owning(requests);
        var unused = core.settings.ownThread() ? loop.start() : loop.inline();
    }

    private Event<State> step(State state) {
        Outlook seen = state.seen;
        Event<Unit> nextInLine = seen.full() ? Event.never() : core.next.event(UNIT);
        Event<State> acted = Event.prioritize(
                endOfRound().wrap(round -> adapt(state, round)),
                nextInLine.onCommit(waiting -> admitNext()).as(state),
                at(seen.evictAt()).onCommit(due -> evictOldest()).as(state),
                at(seen.shedAt()).onCommit(due -> shedOldest()).as(state),
                core.change.event(seen).as(state));
        return acted.wrap(after -> look(after.controller));
    }

    private State look(@Nullable Controller controller) {
        return new State(core.lock.call(core::look), controller);
    }

    private Event<Unit> at(long time) {
        return time == LimiterCore.NEVER ? Event.never() : Event.timeout(Duration.ofNanos(time - core.clock()));
    }

    private Event<Round> endOfRound() {
        return core.sampler == null ? Event.never() : core.sampler.roundEvent();
    }

    private State adapt(State state, Round round) {
        Controller next = requireNonNull(state.controller).next(round);
        core.lock.run(() -> requireNonNull(core.sampler).begin(next));
        core.resize(next.limit());
        return new State(state.seen, next);
    }

    private void admitNext() {
        core.lock(core.clock());
        Request next = core.answerable();
        boolean fits = next != null && core.places.fits(next);
        if (next != null && fits) {
            core.choose(next);
        } else if (next != null) {
            core.remove(next);
        }
        core.unlock();
        if (next != null) {
            answer(next, fits ? null : Reason.TOO_HEAVY);
        }
    }

    private void shedOldest() {
        long now = core.clock();
        core.lock(now);
        Request stale = core.shedAt() <= now ? core.line.sheddable(now) : null;
        if (stale != null) {
            core.remove(stale);
        }
        core.unlock();
        if (stale != null) {
            answer(stale, Reason.OVERLOADED);
        }
    }

    private void evictOldest() {
        long now = core.clock();
        core.lock(now);
        // A member of an event set may have gone another way without leaving the line.
        Request gone = core.line.oldest();
        if (gone != null && !gone.reply().offer().isLive()) {
            core.remove(gone);
        } else if (core.evictAt() <= now) {
            Request victim = requireNonNull(core.victim());
            core.places.evict(victim);
            core.figures.evicted++;
            core.unlock();
            requireNonNull(victim.holding).evict(core.settings.name(), core.environment);
            return;
        }
        core.unlock();
    }

    /** Answers a request that has left the line. A full heap must not leave it unanswered. */
    private void answer(Request request, @Nullable Reason refusal) {
        try {
            if (request.reply().threadless()) {
                core.environment.execute(() -> requests.answer(request, refusal));
                return;
            }
        } catch (OutOfMemoryError ignored) {
            // It is answered here instead.
        }
        requests.answer(request, refusal);
    }
}
