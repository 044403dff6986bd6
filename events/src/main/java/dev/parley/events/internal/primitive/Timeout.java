package dev.parley.events.internal.primitive;

import dev.parley.events.Offer;
import dev.parley.events.Primitive;
import dev.parley.events.Unit;
import java.time.Duration;

/** An event that is ready a fixed time after each offer. */
public final class Timeout extends Primitive<Unit> {
    private final long nanos;

    /** Makes a timeout. */
    public Timeout(long nanos) {
        this.nanos = nanos;
    }

    @Override
    public boolean mayBeReady() {
        return nanos <= 0;
    }

    @Override
    public void offer(Offer<Unit> offer) {
        offer.commitAfter(nanos, Unit.UNIT);
    }

    @Override
    public void withdraw(Offer<Unit> offer) {}

    @Override
    public String toString() {
        return "timeout(" + Duration.ofNanos(nanos) + ")";
    }
}
