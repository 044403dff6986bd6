package dev.parley.events.internal.plan;

import dev.parley.events.Event;

/**
 * An event with an action for when it loses.
 *
 * @param <T> what the event yields
 */
public final class OnAbort<T> extends Composite<T> {
    final Event<T> inner;
    final Runnable action;

    /** Adds the action to an event. */
    public OnAbort(Event<T> inner, Runnable action) {
        this.inner = inner;
        this.action = action;
    }
}
