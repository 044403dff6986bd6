package dev.parley.events.internal.plan;

import dev.parley.events.Event;
import org.jspecify.annotations.Nullable;

/**
 * An event made of others. It is only data; the {@link Planner} gives it meaning.
 *
 * @param <T> what the event yields
 */
public abstract sealed class Composite<T> extends Event<T> permits Choice, Guard, OnAbort, Wrap {
    /** The plan, if it is the same for every sync. A benign race: a plan's fields are final. */
    @Nullable
    Plan plan;

    Composite() {}

    @Override
    public final String toString() {
        return Descriptions.of(this);
    }
}
