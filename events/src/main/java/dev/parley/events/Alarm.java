package dev.parley.events;

import java.util.function.LongSupplier;

/** A timeout whose length is worked out at each offer. */
final class Alarm extends Primitive<Unit> {
    private final Object description;
    private final LongSupplier nanosLeft;

    Alarm(Object description, LongSupplier nanosLeft) {
        this.description = description;
        this.nanosLeft = nanosLeft;
    }

    @Override
    public boolean mayBeReady() {
        return nanosLeft.getAsLong() <= 0;
    }

    @Override
    public void offer(Offer<Unit> offer) {
        offer.commitAfter(nanosLeft.getAsLong(), Unit.UNIT);
    }

    @Override
    public void withdraw(Offer<Unit> offer) {}

    @Override
    public String toString() {
        return description.toString();
    }
}
