package dev.parley.events.task;

import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.handler.CannotSuspendException;
import dev.parley.handler.Suspension;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;

/** Gives a task so long, and then cancels it. */
final class TimeLimit {
    private TimeLimit() {}

    static <T> T run(Duration limit, Callable<? extends T> body) throws InterruptedException, TimeoutException {
        // Heeds an interrupt, and refuses a place where it could not wait, before any work begins.
        Event.always(Unit.UNIT).sync();
        if (!Suspension.canSuspend()) {
            throw new CannotSuspendException("Task.timeout", "parking is forbidden, or the thread is borrowed");
        }
        try (Scope scope = Scope.open()) {
            return await(scope.spawn("timeout(" + limit + ")", body), limit);
        }
    }

    private static <T> T await(Task<T> task, Duration limit) throws InterruptedException, TimeoutException {
        InterruptedException interrupt = null;
        try {
            task.doneEvent().sync(limit);
        } catch (InterruptedException interrupted) {
            interrupt = interrupted;
        }
        task.cancel();
        if (task.doneEvent().syncUninterruptibly() instanceof Outcome.Cancelled<T>) {
            if (interrupt != null) {
                throw interrupt;
            }
            // The caller's own cancellation may have been what stopped it.
            Event.always(Unit.UNIT).sync();
            throw new TimeoutException("Task.timeout: the work was cancelled after " + limit + ". Allow it more time.");
        }
        if (interrupt != null) {
            Thread.currentThread().interrupt();
        }
        return task.joinEvent().syncUninterruptibly();
    }
}
