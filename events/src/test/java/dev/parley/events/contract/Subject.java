package dev.parley.events.contract;

import dev.parley.events.Event;
import dev.parley.events.ThrowingRunnable;
import java.util.function.Function;

/**
 * One event under test, made inside the host and not ready at first.
 *
 * @param event the event
 * @param value what it yields; {@code recover} a failure into a value
 * @param makeReady makes it ready, at the latest by the time it returns; any task may call it, once, and it may wait
 * @param lasting whether it stays ready after a commit, rather than being used up by one
 * @param cleanUp ends whatever the subject started
 */
record Subject(Event<?> event, Object value, ThrowingRunnable<?> makeReady, boolean lasting, Runnable cleanUp) {
    /** An event that one commit uses up. */
    static Subject once(Event<?> event, Object value, ThrowingRunnable<?> makeReady) {
        return new Subject(event, value, makeReady, false, () -> {});
    }

    /** An event that stays ready. */
    static Subject lasting(Event<?> event, Object value, ThrowingRunnable<?> makeReady) {
        return new Subject(event, value, makeReady, true, () -> {});
    }

    Subject closing(Runnable action) {
        return new Subject(event, value, makeReady, lasting, action);
    }

    Subject inside(Function<Event<?>, Event<?>> combinator) {
        return new Subject(combinator.apply(event), value, makeReady, lasting, cleanUp);
    }
}
