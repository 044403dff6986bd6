package dev.parley.examples.toolkit;

import dev.parley.events.Event;
import dev.parley.events.task.Task;
import java.time.Duration;
import java.util.concurrent.Callable;

/** Asks a second replica if the first is slow. The first to answer or fail decides, and the other is cancelled. */
public final class Hedge {
    private Hedge() {}

    public static <T> Event<T> hedged(Callable<T> primary, Duration delay, Callable<T> backup) {
        return Event.choose(attempt("primary", primary), attempt("backup", () -> {
            Task.sleep(delay);
            return backup.call();
        }));
    }

    private static <T> Event<T> attempt(String name, Callable<T> request) {
        return Event.guard(() -> {
            Task<T> task = Task.spawn(name, request);
            return task.joinEvent().onAbort(task::cancel);
        });
    }
}
