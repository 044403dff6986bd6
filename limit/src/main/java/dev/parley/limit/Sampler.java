package dev.parley.limit;

import dev.parley.events.Event;
import dev.parley.events.OfferLock;
import dev.parley.events.OfferQueue;
import dev.parley.events.Unit;

/**
 * Measures the work for an adaptive limit, in rounds. A round times the next so many requests to enter, so that all of
 * them ran under its limit, and ends once nine in ten have left. The limiter's lock guards every field.
 */
final class Sampler {
    private final Occupancy places;
    private final OfferQueue<Unit, Round> rounds;
    private int number;
    private int size;
    private long inOrderNanos;
    private long patienceNanos;

    private int entered;
    private int left;
    private int othersLeft;
    private int timed;
    private int dropped;
    private int pressed;
    private double logNanos;
    private double inUse;

    Sampler(OfferLock lock, Occupancy places) {
        this.places = places;
        this.rounds = new OfferQueue<>(lock, "end of a round", any -> isOver(), any -> result());
    }

    /** Describes the end of the round. */
    Event<Round> roundEvent() {
        return rounds.event(Unit.UNIT);
    }

    /** Begins a round, as the controller wants it. */
    void begin(Controller controller) {
        number++;
        size = controller.roundSize();
        inOrderNanos = controller.inOrderNanos();
        patienceNanos = controller.patienceNanos();
        entered = 0;
        left = 0;
        othersLeft = 0;
        timed = 0;
        dropped = 0;
        pressed = 0;
        logNanos = 0;
        inUse = 0;
    }

    long inOrderNanos() {
        return inOrderNanos;
    }

    long patienceNanos() {
        return patienceNanos;
    }

    void entered(Request request) {
        if (entered < size) {
            entered++;
            request.round = number;
        }
    }

    void left(Request request, long nanos, Exit exit, boolean othersWait) {
        if (request.round != number) {
            othersLeft += entered == size ? 1 : 0;
        } else {
            left++;
            inUse += places.taken();
            pressed += othersWait || places.isFull() ? 1 : 0;
            dropped += exit == Exit.DROPPED ? 1 : 0;
            if (exit == Exit.DONE) {
                timed++;
                logNanos += Math.log(1.0 + nanos);
            }
        }
        if (isOver()) {
            rounds.signal();
        }
    }

    /** Holders that stay for good do not keep a round from ending. */
    private boolean isOver() {
        return left >= size - size / 10 || othersLeft >= 8L * size;
    }

    private Round result() {
        double count = Math.max(1, left);
        return new Round(places.limit(), inUse / count, pressed / count, timed, dropped, logNanos / timed);
    }
}
