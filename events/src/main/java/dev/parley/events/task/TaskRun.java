package dev.parley.events.task;

import dev.parley.handler.Environment;
import dev.parley.handler.internal.Abandonable;
import dev.parley.handler.internal.ThreadRecord;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one run of a task's body. It is its own ending, so that a waiting task holds little memory.
 *
 * <p>Invariant: {@link #cancel} writes {@code cancelled} and then reads {@code record}; the body does the reverse
 * before it starts. So one of them sees the other.
 *
 * @param <T> its result
 */
final class TaskRun<T> extends Ending<T> implements Abandonable {
    // Set before the task starts, and cleared by it when it ends.
    private @Nullable Callable<? extends T> body;
    private @Nullable Consumer<Outcome<T>> onEnd;

    /** Set while the body runs, by the task itself. */
    private volatile @Nullable ThreadRecord record;

    /** Set once, by anyone. */
    private volatile boolean cancelled;

    TaskRun(String name) {
        super(name);
    }

    /** Starts the code. However it ends, even unrun, the outcome is announced, or else left to the owner to set. */
    void start(Environment environment, Callable<? extends T> code, @Nullable Consumer<Outcome<T>> owner) {
        body = code;
        onEnd = owner;
        environment.start(name(), this);
    }

    @Override
    @SuppressWarnings("NullAway") // It has been started.
    public void run() {
        ThreadRecord self = ThreadRecord.current();
        record = self;
        Outcome<T> outcome;
        try {
            outcome = cancelled || self.isDoomed() ? new Outcome.Cancelled<>() : new Outcome.Success<>(body.call());
        } catch (Throwable thrown) {
            outcome = outcomeOf(thrown, cancelled || self.isDoomed());
        } finally {
            record = null;
        }
        end(outcome);
    }

    @Override
    public void abandon() {
        end(new Outcome.Cancelled<>());
    }

    void cancel() {
        cancelled = true;
        ThreadRecord running = record;
        if (running != null) {
            running.cancel();
        }
    }

    boolean isCaller() {
        return record == ThreadRecord.current();
    }

    @Override
    String kind() {
        return "task";
    }

    private void end(Outcome<T> outcome) {
        Consumer<Outcome<T>> owner = onEnd;
        body = null;
        onEnd = null;
        if (owner == null) {
            announce(outcome);
        } else {
            owner.accept(outcome);
        }
    }
}
