package dev.parley.events.internal.plan;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.Event;
import dev.parley.events.ThrowingFunction;
import dev.parley.events.Unit;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An event that is made afresh for each sync, with or without a nack.
 *
 * @param <T> what the event yields
 */
public final class Guard<T> extends Composite<T> {
    final String name;
    final @Nullable Supplier<Nack> nacks;
    private final ThrowingFunction<Event<Unit>, ? extends Event<?>, ?> maker;

    /** A fresh event, and what makes it ready. */
    public record Nack(Event<Unit> event, Runnable fire) {}

    /** Makes a guard with no nack, which descriptions call by the name. */
    public Guard(String name, Callable<? extends Event<?>> maker) {
        this.name = name;
        this.nacks = null;
        this.maker = nack -> maker.call();
    }

    /** Makes a guard with a nack. */
    public Guard(Supplier<Nack> nacks, ThrowingFunction<Event<Unit>, ? extends Event<?>, ?> maker) {
        this.name = "withNack";
        this.nacks = nacks;
        this.maker = maker;
    }

    Event<?> make(Event<Unit> nack) throws Exception {
        return notNull(maker.apply(nack), name, "returned event");
    }
}
