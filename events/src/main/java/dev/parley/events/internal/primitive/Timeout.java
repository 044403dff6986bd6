package dev.parley.events.internal.primitive;

import dev.parley.events.Offer;
import dev.parley.events.Primitive;
import dev.parley.events.Unit;
import java.time.Duration;
import java.util.function.LongUnaryOperator;

/** An event that is ready some time after each offer. */
public final class Timeout extends Primitive<Unit> {
    private final String kind;
    private final long nanos;
    private final LongUnaryOperator left;

    /** Makes a wait of so many nanoseconds. At each offer, the function tells how many of them are left. */
    public Timeout(String kind, long nanos, LongUnaryOperator left) {
        this.kind = kind;
        this.nanos = nanos;
        this.left = left;
    }

    @Override
    public boolean mayBeReady() {
        return left.applyAsLong(nanos) <= 0;
    }

    @Override
    public void offer(Offer<Unit> offer) {
        offer.commitAfter(left.applyAsLong(nanos), Unit.UNIT);
    }

    @Override
    public void withdraw(Offer<Unit> offer) {}

    @Override
    public String toString() {
        return kind + "(" + Duration.ofNanos(nanos) + ")";
    }
}
