package dev.parley.limit;

import dev.parley.events.ChannelClosedException;
import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.task.Reply;
import dev.parley.handler.Suspension;
import dev.parley.limit.LimitExceededException.Reason;
import io.vavr.control.Either;
import io.vavr.control.Option;
import org.jspecify.annotations.Nullable;

/**
 * One caller's attempt to get a place, on the caller's side of the channels. It belongs to one sync, or to a member of
 * an event set. A member misses an answer that comes while nobody syncs on the set, and asks again at the next sync.
 *
 * <p>Invariant: once it has joined the queue, the tally counts the attempt as asking until it is admitted, misses its
 * turn or gives up. The last two leave the tally under the monitor, so it is exact by the time either returns.
 */
final class Entrance {
    private static final Event<Unit> READY = Event.always(Unit.UNIT);

    final Permit permit;

    private final Admission admission;
    private final Recorded.@Nullable LongWait wait = Recorded.LongWait.start();

    // Guarded by the monitor.
    private Standing standing = Standing.ASKING;
    private @Nullable Reply<?> awaited;

    private enum Standing {
        ASKING,
        MISSED_TURN,
        GAVE_UP
    }

    Entrance(Admission admission) {
        this.admission = admission;
        this.permit = new Permit(admission);
    }

    /** Joins the queue, and describes the wait for the answer. A refusal is its branch's failure, not its guard's. */
    Event<Permit> event() {
        if (!admission.joinQueue()) {
            return Event.always(whyNoQueue()).wrap(reason -> {
                throw refusal(reason);
            });
        }
        Event<Permit> entry = admission
                .ask(this)
                .recover(ChannelClosedException.class, this::unheard)
                .wrap(answer -> conclude(answer).watchingHolder())
                .onAbort(this::giveUp);
        // A member's guard only borrows its thread. An abort runs in whoever syncs, where a wrap may be on an executor.
        return Suspension.threadless()
                ? Event.prioritize(entry, Event.<Permit>never().onAbort(permit::tieToCaller))
                : entry;
    }

    /** Makes a request, in place of any earlier one. After a missed turn it has to join the queue again. */
    Request request(Reply<Either<Reason, Permit>> reply) {
        Request request = new Request(this, reply);
        if (expect(reply) == Standing.MISSED_TURN) {
            if (rejoin()) {
                admission.recallSpares();
            } else {
                request.refuse(whyNoQueue());
            }
        }
        return request;
    }

    synchronized boolean awaits(Reply<?> reply) {
        return standing == Standing.ASKING && awaited == reply;
    }

    /** Leaves the queue, if the answer that nobody heard was to the latest request. */
    synchronized void missTurn(Reply<?> unheard) {
        if (awaits(unheard)) {
            leaveQueue(Standing.MISSED_TURN);
        }
    }

    /** Does what syncing on {@link #event} does, without the cost of its combinators, and watches no thread. */
    Permit await() throws InterruptedException {
        boolean canWait = Suspension.canSuspend();
        if (!canWait || admission.tally.hasSpares()) {
            // Heeds an interrupt, a cancellation and the host as the wait for an answer would.
            READY.sync();
            if (admission.tally.takeSpare()) {
                return permit;
            }
        }
        if (!canWait) {
            // The manager may be busy on another thread, and even that is too long to wait here.
            if (walkIn()) {
                return permit;
            }
            if (admission.settings.overLimit() == OverLimit.KILL_NEW) {
                throw refusal(Reason.FULL);
            }
        }
        if (!admission.joinQueue()) {
            throw refusal(whyNoQueue());
        }
        Either<Reason, Permit> answer;
        try {
            answer = admission.ask(this).sync();
        } catch (ChannelClosedException ended) {
            answer = unheard(ended);
        } catch (Throwable thrown) {
            giveUp();
            throw thrown;
        }
        return conclude(answer);
    }

    Option<Permit> tryNow() {
        if (walkIn()) {
            return Option.some(permit.watchingHolder());
        }
        count(Reason.FULL);
        return Option.none();
    }

    private boolean walkIn() {
        if (admission.isClosed()) {
            throw refusal(Reason.CLOSED);
        }
        try {
            return admission.walkIn(permit);
        } catch (ChannelClosedException ended) {
            throw ended.getCause() == null ? refusal(Reason.CLOSED) : failure(ended);
        }
    }

    private Reason whyNoQueue() {
        if (admission.isClosed()) {
            return Reason.CLOSED;
        }
        return admission.settings.overLimit() == OverLimit.KILL_NEW ? Reason.FULL : Reason.QUEUE_FULL;
    }

    private Either<Reason, Permit> unheard(ChannelClosedException ended) {
        if (ended.getCause() == null) {
            return Either.left(Reason.CLOSED);
        }
        giveUp();
        throw failure(ended);
    }

    private Permit conclude(Either<Reason, Permit> answer) {
        if (answer.isLeft()) {
            giveUp();
            throw refusal(answer.getLeft());
        }
        admission.tally.enter();
        endWait(true);
        return answer.get();
    }

    private synchronized Standing expect(Reply<?> reply) {
        awaited = reply;
        return standing;
    }

    /** Returns false if the queue is full. One that has given up meanwhile stays out. */
    private synchronized boolean rejoin() {
        if (standing == Standing.MISSED_TURN && admission.tally.ask()) {
            standing = Standing.ASKING;
        }
        return standing != Standing.MISSED_TURN;
    }

    private synchronized void leaveQueue(Standing why) {
        if (standing == Standing.ASKING) {
            admission.tally.stopAsking();
        }
        standing = why;
    }

    private void giveUp() {
        leaveQueue(Standing.GAVE_UP);
        endWait(false);
    }

    private void endWait(boolean admitted) {
        if (wait != null) {
            wait.admitted = admitted;
            wait.commitFor(admission.settings.name());
        }
    }

    private LimitExceededException refusal(Reason reason) {
        count(reason);
        return new LimitExceededException(admission.settings.name(), reason, null);
    }

    private void count(Reason reason) {
        admission.tally.rejected.increment();
        new Recorded.Refusal(reason).commitFor(admission.settings.name());
    }

    private IllegalStateException failure(ChannelClosedException ended) {
        return new IllegalStateException(
                "Limiter '" + admission.settings.name() + "' admits nobody: its manager failed, for the cause below",
                ended.getCause());
    }
}
