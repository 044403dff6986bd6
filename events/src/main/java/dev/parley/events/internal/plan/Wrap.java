package dev.parley.events.internal.plan;

import dev.parley.events.Event;
import dev.parley.events.Primitive;
import dev.parley.events.ThrowingFunction;
import org.jspecify.annotations.Nullable;

/**
 * An event with one step to take after its commit.
 *
 * @param <T> what the event yields
 */
public final class Wrap<T> extends Composite<T> {
    final Event<?> inner;
    final ThrowingFunction<Object, ?, ?> function;

    /** The failures that the function is for, or null if it is for values. */
    final @Nullable Class<?> catches;

    /** Whether the function gives a further event to sync on. */
    final boolean continues;

    /** What lies beneath, if that is only wraps and one primitive. Such a chain needs no planning. */
    private final @Nullable Primitive<?> primitive;

    @SuppressWarnings("unchecked") // Event's signatures match each function to what it will be given.
    private Wrap(Event<?> inner, ThrowingFunction<?, ?, ?> function, @Nullable Class<?> catches, boolean continues) {
        this.inner = inner;
        this.function = (ThrowingFunction<Object, ?, ?>) function;
        this.catches = catches;
        this.continues = continues;
        this.primitive = primitiveOf(inner);
    }

    /** Transforms the value. */
    public static <T> Event<T> map(Event<?> inner, ThrowingFunction<?, ?, ?> function) {
        return new Wrap<>(inner, function, null, false);
    }

    /** Turns a failure into a value. */
    public static <T> Event<T> recover(Event<?> inner, Class<?> type, ThrowingFunction<?, ?, ?> function) {
        return new Wrap<>(inner, function, type, false);
    }

    /** Goes on to a further sync. */
    public static <T> Event<T> then(Event<?> inner, ThrowingFunction<?, ?, ?> function) {
        return new Wrap<>(inner, function, null, true);
    }

    /** Finds what lies beneath an event's outer wraps. */
    static Event<?> core(Event<?> event) {
        Event<?> core = event;
        while (core instanceof Wrap<?> wrap) {
            core = wrap.inner;
        }
        return core;
    }

    /** Finds the primitive of an event that is one, under any number of wraps. */
    static @Nullable Primitive<?> primitiveOf(Event<?> event) {
        if (event instanceof Wrap<?> wrap) {
            return wrap.primitive;
        }
        return event instanceof Primitive<?> primitive ? primitive : null;
    }
}
