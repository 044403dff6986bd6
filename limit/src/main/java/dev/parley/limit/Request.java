package dev.parley.limit;

import dev.parley.events.Offer;
import dev.parley.limit.LimitExceededException.Reason;
import dev.parley.limit.http.Refusal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One caller's way through a limiter, from asking to leaving.
 *
 * <p>Invariant: the limiter's lock guards the mutable fields, but for the two that say otherwise. The stage only goes
 * forward.
 */
final class Request implements Answer {
    final Terms terms;

    /** Its place among its key's waiters. */
    final Ring.Link<Request> inKey = new Ring.Link<>(this);

    /** Its place among all the waiters, and later among the holders that may be evicted. */
    final Ring.Link<Request> byAge = new Ring.Link<>(this);

    /** Its place among the heavy waiters, if it has been one. */
    Ring.@Nullable Link<Request> byWeight;

    /** Its place among the fresh or the late, if it may leave unseen. */
    Ring.@Nullable Link<Request> byLateness;

    Stage stage = Stage.NEW;
    FairLine.@Nullable Key key;
    boolean evicted;

    /** When it asked, and later when it entered. */
    long since;

    /** The adaptive limit's round in which it is measured, if any. */
    int round;

    /** The caller's own offer, so that the answer is its commit. Whoever takes the request out of the line has it. */
    @Nullable
    Reply reply;

    /** Set before it asks under kill-old, and otherwise by the caller if it gets a permit. */
    @Nullable
    Holding holding;

    /** Set by the caller as it enters, if Flight Recorder is listening. */
    Recorded.@Nullable LongHold hold;

    enum Stage {
        NEW,
        WAITING,
        /** It has its places, but may yet turn out to have given up. */
        CHOSEN,
        HELD,
        GONE
    }

    /** A fresh way back to one caller. Answering a threadless one runs its user's code. */
    record Reply(Offer<Answer> offer, boolean threadless) {}

    Request(Terms terms, long now, @Nullable Holding holding) {
        this.terms = terms;
        this.since = now;
        this.holding = holding;
    }

    /** Commits the caller to an answer, unless it has gone. No lock is held. */
    void refuse(Reason reason) {
        takeOffer().commit(Refusal.of(reason));
    }

    /** Tells a caller that has been claimed that it may enter. No lock is held. */
    void grant() {
        takeOffer().complete(this);
    }

    Reply reply() {
        return Objects.requireNonNull(reply);
    }

    /** The offer leads back to the caller's permit, which must be able to become unreachable. */
    private Offer<Answer> takeOffer() {
        Offer<Answer> offer = reply().offer;
        reply = null;
        return offer;
    }
}
