package dev.parley.limit;

import dev.parley.events.Event;
import dev.parley.events.Offer;
import dev.parley.events.Primitive;
import dev.parley.handler.Suspension;
import dev.parley.limit.LimitExceededException.Reason;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One sync's attempt to get a place. Each offer sends a request that carries that offer, so the answer is the commit. A
 * member of an event set is offered again if its answer came while nobody synced on the set.
 *
 * <p>Invariant: the mutable fields pass from the thread that offers to the one that finishes the sync, with the sync.
 */
final class AcquireAttempt extends Primitive<Answer> {
    private static final Answer TIMED_OUT = Answer.Refusal.of(Reason.TIMED_OUT);

    private final Entry entry;
    private final Terms terms;

    /** The request to send first, if the caller has made one. */
    private @Nullable Request first;

    private @Nullable Owner owner;
    private Recorded.@Nullable LongWait wait = Recorded.LongWait.start();

    AcquireAttempt(Entry entry, Terms terms, @Nullable Request first) {
        this.entry = entry;
        this.terms = terms;
        this.first = first;
    }

    /** Waits in this thread. */
    Request await() throws InterruptedException {
        return conclude(answer().sync());
    }

    /** Describes the wait, from a guard. A refusal is its branch's failure. */
    Event<Permit> event() {
        Event<Permit> permit = answer().wrap(answer -> entry.permit(conclude(answer), owner));
        noteOwner();
        // A member's guard only borrows its thread. An abort runs in whoever syncs, where a wrap may be on an executor.
        return owner != null
                ? permit
                : Event.prioritize(permit, Event.<Permit>never().onAbort(this::noteOwner));
    }

    @Override
    public void offer(Offer<Answer> offer) {
        Request request = first != null ? first : entry.core.newRequest(terms);
        first = null;
        request.reply = new Request.Reply(offer, Suspension.threadless());
        offer.attach(request);
        entry.requests.send(request);
    }

    @Override
    public void withdraw(Offer<Answer> offer) {
        if (offer.attachment() instanceof Request request) {
            entry.requests.withdraw(request);
        }
        endWait(false);
    }

    @Override
    public String toString() {
        return "acquire(" + entry.core.settings.name() + ")";
    }

    private Event<Answer> answer() {
        Duration maxWait = entry.core.settings.maxWait();
        return maxWait == null
                ? this
                : Event.prioritize(this, Event.timeout(maxWait).as(TIMED_OUT));
    }

    private Request conclude(Answer answer) {
        endWait(answer instanceof Request);
        return switch (answer) {
            case Request request -> entry.entered(request);
            case Answer.Refusal(Reason reason) -> throw entry.refusal(reason);
        };
    }

    private void noteOwner() {
        owner = Owner.caller();
    }

    private void endWait(boolean admitted) {
        if (wait != null) {
            wait.admitted = admitted;
            wait.commitFor(entry.core.settings.name());
            wait = null;
        }
    }
}
