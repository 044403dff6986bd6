package dev.parley.events.sync;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.Event;
import dev.parley.events.internal.set.StandingChoice;

/**
 * A choice that persists between syncs, as {@code epoll} is to {@code select}: adding, removing and syncing cost the
 * same however many members it has. It is atomic like any choice, takes nothing while nobody syncs on it, and starves
 * no member. Any thread may use it.
 *
 * <p>Each member is like one long sync, and so never meets itself, however many syncs wait on the set. Its guards run,
 * and its timeouts start, when a sync first reaches it and again after each time that it wins; they may run in any
 * thread that uses the set, and may not wait. Its nacks fire when another of its own branches wins, or it is removed. A
 * member whose channel closes, or whose future fails, is reported once and leaves. Any other stays until it is removed:
 * one whose wrap throws, and one that is ready for good, such as a task's end.
 *
 * @param <T> what the members yield
 */
public final class EventSet<T> {
    private final StandingChoice<T> choice = new StandingChoice<>();

    /** Makes an empty set, on which a sync waits until a member is added and ready. */
    public EventSet() {}

    /**
     * Adds a member, which takes part at once in the syncs that are waiting. It stays after it wins.
     *
     * @param event the member
     * @return what removes it
     */
    public Handle add(Event<? extends T> event) {
        return choice.add(notNull(event, "EventSet.add", "event"))::remove;
    }

    /** {@return a choice among whatever the members are during a sync} */
    public Event<T> event() {
        return choice;
    }

    /** {@return how many members there are} */
    public int size() {
        return choice.size();
    }

    @Override
    public String toString() {
        return choice.toString();
    }

    /** One member's place in a set. */
    public interface Handle {
        /**
         * Removes the member, which commits nothing once this has returned.
         *
         * @return false if it had left already
         */
        boolean remove();
    }
}
