package dev.parley.examples.events;

import dev.parley.events.Event;
import dev.parley.events.task.Outcome;
import dev.parley.events.task.Scope;
import dev.parley.events.task.Task;
import java.time.Duration;

/** One session's failure, or its slowness, is its own. */
public final class Sessions {
    private Sessions() {}

    public static void main(String[] args) throws InterruptedException {
        try (Scope sessions = Scope.independent()) {
            Task<Object> stuck =
                    sessions.spawn("stuck", () -> Task.timeout(Duration.ofMillis(20), Event.never()::sync));
            if (stuck.doneEvent().sync() instanceof Outcome.Failed<Object>(Throwable cause)) {
                System.out.println(cause.getClass().getSimpleName());
            }
            System.out.println(sessions.spawn("next", () -> "served").join());
        }
    }
}
