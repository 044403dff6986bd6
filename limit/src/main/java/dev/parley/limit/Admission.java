package dev.parley.limit;

import dev.parley.events.Channel;
import dev.parley.events.ChannelClosedException;
import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.task.Manager;
import dev.parley.handler.Suspension;
import dev.parley.limit.LimitExceededException.Reason;
import io.vavr.control.Either;
import java.time.Duration;

/**
 * A limiter's manager, which decides who enters, and the two private channels by which it is reached.
 *
 * <p>Invariants: notices go before requests, so a request is judged knowing every release that returned before it was
 * made; one that left a spare, through the recount that the asker sends first. The manager ends when the limiter is
 * closed and the last holder has left, or if it fails.
 */
final class Admission {
    /** How many unread notices make a caller that walks in wait for the manager first. */
    private static final int BACKLOG = 1024;

    final Settings settings;
    final Tally tally;

    private final Channel<Request> requests;
    private final Channel<Notice> notices;
    private final Manager<State> manager;

    /** Set once, by anyone, before the manager is told. */
    private volatile boolean closed;

    Admission(Settings settings, int limit) {
        this.settings = settings;
        tally = new Tally(limit, settings.maxWaiting());
        if (settings.overLimit() == OverLimit.KILL_OLD) {
            tally.forbidSpares();
        }
        requests = Channel.rendezvous(settings.name() + " requests");
        notices = Channel.unbounded(settings.name() + " notices");
        Manager.Builder<State> loop = Manager.of(settings.name(), State.empty(settings.overLimit(), limit), this::step)
                .until(State::isFinished)
                .onStop(last -> tally.forbidSpares())
                // In this order, so that nobody can walk in once a waiter has heard of a failure.
                .owning(notices, requests);
        manager = settings.ownThread() ? loop.start() : loop.inline();
    }

    private Event<State> step(State state) {
        Request challenger = state.challenger();
        return Event.prioritize(
                notices.receiveEvent().wrap(notice -> hear(state, notice)),
                state.blocks() ? Event.never() : requests.receiveEvent().wrap(request -> answer(state, request)),
                challenger == null ? Event.never() : eviction(state, challenger));
    }

    private State answer(State state, Request request) {
        if (!request.stands()) {
            return state;
        } else if (state.closed()) {
            return state.refuse(request, Reason.CLOSED);
        } else if (!state.isFull()) {
            return state.admit(request);
        } else if (state.policy() == OverLimit.KILL_NEW) {
            return state.refuse(request, Reason.FULL);
        }
        return state.withChallenger(request);
    }

    private State hear(State state, Notice notice) {
        return switch (notice) {
            case Notice.Released(Permit permit) -> state.leave(permit.uncounted());
            case Notice.Died(Permit permit) -> permit.reclaim() ? state.leave(permit) : state;
            case Notice.WalkingIn(Permit permit) -> permit.walkIn() ? state.enter(permit) : state;
            case Notice.Recount() -> state.recount(tally.limit(), tally.sweepSpares());
            case Notice.Closed() -> state.close();
            case Notice.CatchUp(var reply) -> {
                reply.send(Unit.UNIT);
                yield state;
            }
        };
    }

    /** Evicts the oldest holder as soon as it is no longer protected, unless the challenger gives up first. */
    private Event<State> eviction(State state, Request challenger) {
        return Event.prioritize(
                challenger.reply().abandonedEvent().as(state.withChallenger(null)),
                Event.when(state.hasVictim(), () -> Event.timeout(state.oldest().protectionLeft()))
                        .wrap(unprotected ->
                                challenger.stands() ? state.evictOldest(challenger) : state.withChallenger(null)));
    }

    /** Arms a holder's death, once, as a sync with no thread. All of them reach the manager's choice as notices. */
    void watch(Permit permit, Event<?> death, Event<?> disarmed) {
        var unused = Event.prioritize(disarmed.as(false), death.as(true))
                .syncAsync()
                .whenComplete((died, failure) -> {
                    if (failure != null || died) {
                        tell(new Notice.Died(permit));
                    }
                });
    }

    /** Counts a caller as asking, unless the queue is full. */
    boolean joinQueue() {
        boolean joined = tally.ask();
        if (joined) {
            recallSpares();
        }
        return joined;
    }

    /** Has the manager take the spares back, for a caller that has just been counted as asking. */
    void recallSpares() {
        if (tally.hasSpares()) {
            tell(new Notice.Recount());
        }
    }

    /** Describes asking for a place. It throws {@link ChannelClosedException} if the manager has ended. */
    Event<Either<Reason, Permit>> ask(Entrance entrance) {
        Event<Either<Reason, Permit>> answer = manager.ask(requests, entrance::request);
        Duration maxWait = settings.maxWait();
        return maxWait == null
                ? answer
                : Event.prioritize(answer, Event.timeout(maxWait).as(Either.left(Reason.TIMED_OUT)));
    }

    /**
     * Takes a free place with no answer from the manager, which a caller that may not park could not wait for. The
     * notice goes first. So anyone who asked before the place is taken is in the tally, which leaves them theirs; and
     * anyone who asks later finds a manager that has read the notice.
     *
     * @throws ChannelClosedException if the manager has ended
     */
    boolean walkIn(Permit permit) {
        if (tally.takeSpare()) {
            return true;
        }
        if (notices.size() > BACKLOG && Suspension.canSuspend()) {
            manager.ask(notices, Notice.CatchUp::new).syncUninterruptibly();
        }
        if (tally.hasFreePlace()) {
            return announce(permit);
        }
        if (requests.isClosed()) {
            // Throws, with the manager's failure.
            requests.tryReceive();
        }
        return false;
    }

    /** Walks in, unless that could mean a wait or a refusal. */
    boolean walkInIfEasy(Permit permit) {
        try {
            return tally.takeSpare()
                    || (!closed && tally.hasFreePlace() && notices.size() <= BACKLOG && announce(permit));
        } catch (ChannelClosedException ended) {
            return false;
        }
    }

    private boolean announce(Permit permit) {
        return notices.trySend(new Notice.WalkingIn(permit)) && permit.walkIn();
    }

    /** Tells the manager something, without waiting. One that has ended has no more use for it. */
    void tell(Notice notice) {
        try {
            notices.trySend(notice);
        } catch (ChannelClosedException ignored) {
            // Those who ask for a place are told.
        }
    }

    void close() {
        tally.forbidSpares();
        closed = true;
        tell(new Notice.Recount());
        tell(new Notice.Closed());
    }

    boolean isClosed() {
        return closed;
    }
}
