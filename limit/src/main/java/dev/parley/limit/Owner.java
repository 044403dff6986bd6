package dev.parley.limit;

import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.task.Task;
import dev.parley.handler.Strand;
import dev.parley.handler.Suspension;
import org.jspecify.annotations.Nullable;

/** The thread that a permit is tied to, and an event that is ready once its task has failed or been cancelled. */
record Owner(Strand strand, Event<Unit> aborted) {
    /** Gives the caller, unless that only borrows its thread. */
    static @Nullable Owner caller() {
        return Suspension.threadless() ? null : new Owner(Strand.current(), Task.abortedEvent());
    }

    /** Describes the end that frees its permits. */
    Event<Unit> death(Settings settings) {
        return settings.reclaimOnThreadEnd() ? Event.choose(aborted, Event.death(strand.thread())) : aborted;
    }
}
