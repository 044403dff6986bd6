package dev.parley.events.internal.plan;

import dev.parley.events.Event;
import dev.parley.events.Offer;
import dev.parley.events.Primitive;
import org.jspecify.annotations.Nullable;

/**
 * An event that is always ready, or never.
 *
 * @param <T> what the event yields
 */
public final class Constant<T> extends Primitive<T> {
    private static final Constant<?> NEVER = new Constant<>(null);

    private final @Nullable T value;

    /** Makes an event that yields the value; with none, it is never ready. */
    public Constant(@Nullable T value) {
        this.value = value;
    }

    /** Gives the event that is never ready. */
    @SuppressWarnings("unchecked") // It yields nothing.
    public static <T> Event<T> never() {
        return (Event<T>) NEVER;
    }

    /** Tells whether an event is the one that is never ready. */
    public static boolean isNever(Event<?> event) {
        return event == NEVER;
    }

    @Override
    public boolean mayBeReady() {
        return value != null;
    }

    @Override
    public void offer(Offer<T> offer) {
        if (value != null) {
            offer.commit(value);
        }
    }

    @Override
    public void withdraw(Offer<T> offer) {}

    @Override
    public String toString() {
        return value == null ? "never" : "always";
    }
}
