package dev.parley.events.internal.plan;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.Event;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * A choice, uniform or in order of priority.
 *
 * @param <T> what the event yields
 */
public final class Choice<T> extends Composite<T> {
    final boolean ordered;
    final Event<?>[] branches;

    private Choice(boolean ordered, Event<?>[] branches) {
        this.ordered = ordered;
        this.branches = branches;
        boolean flat = true;
        for (Event<?> branch : branches) {
            flat &= Wrap.primitiveOf(notNull(branch, name(ordered), "branch")) != null;
        }
        if (flat) {
            plan = Plan.flat(branches, ordered);
        }
    }

    /** Makes a choice from a copy of the array. */
    public static <T> Event<T> of(boolean ordered, Event<?>[] branches) {
        return new Choice<>(
                ordered, notNull(branches, name(ordered), "branches").clone());
    }

    /** Makes a choice from a copy of the branches. */
    public static <T> Event<T> of(boolean ordered, Iterable<? extends Event<?>> branches) {
        if (notNull(branches, name(ordered), "branches") instanceof Collection<?> collection) {
            return new Choice<>(ordered, collection.toArray(new Event<?>[0]));
        }
        List<Event<?>> copy = new ArrayList<>();
        branches.forEach(copy::add);
        return of(ordered, copy);
    }

    static String name(boolean ordered) {
        return ordered ? "prioritize" : "choose";
    }
}
