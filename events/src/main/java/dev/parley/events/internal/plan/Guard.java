package dev.parley.events.internal.plan;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.Event;
import dev.parley.events.ThrowingFunction;
import dev.parley.events.Unit;
import java.util.concurrent.Callable;

/**
 * An event that is made afresh for each sync, with or without a nack.
 *
 * @param <T> what the event yields
 */
public final class Guard<T> extends Composite<T> {
    final String name;
    final boolean nacked;
    private final ThrowingFunction<Event<Unit>, ? extends Event<?>, ?> maker;

    /** Makes a guard with no nack, which descriptions call by the name. */
    public Guard(String name, Callable<? extends Event<?>> maker) {
        this.name = name;
        this.nacked = false;
        this.maker = nack -> maker.call();
    }

    /** Makes a guard with a nack. */
    public Guard(ThrowingFunction<Event<Unit>, ? extends Event<?>, ?> maker) {
        this.name = "withNack";
        this.nacked = true;
        this.maker = maker;
    }

    Event<?> make(Event<Unit> nack) throws Exception {
        return notNull(maker.apply(nack), name, "returned event");
    }
}
