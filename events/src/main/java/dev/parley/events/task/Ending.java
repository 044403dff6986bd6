package dev.parley.events.task;

import dev.parley.events.Event;
import dev.parley.events.engine.Failure;
import dev.parley.events.engine.Latch;
import dev.parley.handler.internal.Failures;
import dev.parley.handler.internal.Roster;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * The end of a task or a manager, as an event.
 *
 * @param <T> its result
 */
abstract class Ending<T> extends Latch<Outcome<T>> {
    private static final int MAX_CAUSES = 8;

    /** Whether a joiner or watcher has had the failure. Set once, by anyone. */
    private volatile boolean heard;

    /** Where a frame or test host keeps the failure until it is heard. Written before the outcome is set. */
    private @Nullable Roster roster;

    Ending(String name) {
        super(name);
    }

    /** Tells a failure from the way in which code that was told to stop does so. */
    static <T> Outcome<T> outcomeOf(Throwable thrown, boolean toldToStop) {
        Throwable cause = thrown;
        // A resource that failed to close on the way out is a failure all the same.
        for (int depth = 0; toldToStop && cause != null && !hidesFailure(cause) && depth < MAX_CAUSES; depth++) {
            if (isStop(cause)) {
                return new Outcome.Cancelled<>();
            }
            cause = cause.getCause();
        }
        return new Outcome.Failed<>(thrown);
    }

    /** Sets the outcome, and reports a failure that nobody was waiting to hear of. */
    void announce(Outcome<T> outcome) {
        roster = outcome instanceof Outcome.Failed<T> ? Roster.ofCaller() : null;
        if (set(outcome) == 0 && outcome instanceof Outcome.Failed<T> failed) {
            Failures.report(failed.cause());
        }
    }

    /** Describes a wait for the outcome by somebody who will deal with a failure. */
    Event<Outcome<T>> heardEvent() {
        return wrap(this::hear);
    }

    boolean wasHeard() {
        return heard;
    }

    /** Gives an outcome's value, or throws what stands in its place. */
    T result(Outcome<T> outcome) throws Exception {
        return switch (outcome) {
            case Outcome.Success<T> success -> success.value();
            case Outcome.Failed<T> failed ->
                throw Failure.foreign(failed.cause()) instanceof Exception exception
                        ? exception
                        : Failures.unchecked(failed.cause());
            case Outcome.Cancelled<T> cancelled ->
                throw new CancellationException(subject() + " was cancelled, and so has no result");
        };
    }

    /** Says what it is that ends. */
    abstract String kind();

    String name() {
        return super.toString();
    }

    String subject() {
        return kind() + " '" + name() + "'";
    }

    @Override
    public String toString() {
        return "end of " + subject();
    }

    private Outcome<T> hear(Outcome<T> outcome) {
        if (outcome instanceof Outcome.Failed<T> failed) {
            heard = true;
            if (roster != null) {
                roster.retract(failed.cause());
            }
        }
        return outcome;
    }

    private static boolean hidesFailure(Throwable thrown) {
        for (Throwable suppressed : thrown.getSuppressed()) {
            if (!isStop(suppressed)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isStop(Throwable thrown) {
        return thrown instanceof InterruptedException
                || thrown instanceof CancellationException
                || thrown instanceof InterruptedIOException
                || thrown instanceof ClosedByInterruptException;
    }
}
