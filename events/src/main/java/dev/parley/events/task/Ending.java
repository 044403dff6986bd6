package dev.parley.events.task;

import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.internal.plan.Failure;
import dev.parley.events.internal.primitive.Latch;
import dev.parley.handler.internal.wait.OpenScopes;
import dev.parley.handler.internal.wait.Recovery;
import dev.parley.handler.internal.wait.Stops;
import dev.parley.handler.internal.wait.ThreadRecord;
import dev.parley.handler.internal.wait.UnheardFailure;
import org.jspecify.annotations.Nullable;

/**
 * The end of a task or a manager, as an event, and the news of its failure until somebody has heard it.
 *
 * @param <T> its result
 */
abstract class Ending<T> extends Latch<Outcome<T>> {
    static {
        Recovery.load(Failure.class, Outcome.Failed.class, Unit.class);
    }

    /** Whether a joiner or watcher has had the failure, or is about to. Written by anyone, as is the next. */
    private volatile boolean heard;

    /** Whether one of them was in a position to act on it, so that it stays heard. */
    private volatile boolean heeded;

    /** Whether the failure's stack trace shows where it was awaited. Guarded by the monitor. */
    private boolean traced;

    /** What reports the failure if nobody hears it. Written before the outcome is set. */
    private @Nullable UnheardFailure report;

    Ending(String name) {
        super(name);
    }

    /** Tells a failure from the way in which code that was told to stop does so. */
    static <T> Outcome<T> outcomeOf(Throwable thrown, boolean toldToStop) {
        if (!toldToStop) {
            return new Outcome.Failed<>(thrown);
        }
        return Stops.isStop(thrown) ? new Outcome.Cancelled<>() : new Outcome.Failed<>(Stops.failureIn(thrown));
    }

    /** Has a failure that no scope will throw reported, unless somebody hears it soon. Comes before the outcome. */
    final void reportUnlessHeard(Throwable failure) {
        report = new UnheardFailure(failure);
    }

    /** Starts the wait for a joiner, if there is a failure to report. Comes after the outcome. */
    final void postReport() {
        if (report != null && !wasHeard()) {
            report.post();
            if (wasHeard()) {
                report.retract();
            }
        }
    }

    /** Ends that wait. The caller has seen the outcome. */
    final void reportNow() {
        if (report != null) {
            report.reportNow();
        }
    }

    @Override
    protected void beforeWaking(int committed) {
        if (committed > 0) {
            heard = true;
        }
    }

    /** Describes a wait for the outcome by somebody who will deal with a failure. */
    final Event<Outcome<T>> heardEvent() {
        return wrap(this::hear);
    }

    final boolean wasHeard() {
        return heard || heeded;
    }

    /** Notes whether somebody who had the failure has had the chance to act on it. */
    final void wasHeeded(boolean hadChance) {
        if (hadChance) {
            heeded = true;
        } else {
            heard = false;
        }
    }

    /** Is called in the thread that hears the failure. */
    abstract void heardByCaller();

    /** Adds the task's name and the caller's stack to its failure, the first time that it is thrown at anybody. */
    final synchronized Throwable awaitedHere(Throwable failure) {
        if (!traced) {
            traced = true;
            AwaitTrace.add(failure, subject());
        }
        return failure;
    }

    /** Says what it is that ends. */
    abstract String kind();

    final String name() {
        return super.toString();
    }

    final String subject() {
        return kind() + " '" + name() + "'";
    }

    @Override
    public final String toString() {
        return "end of " + subject();
    }

    final Outcome<T> hear(Outcome<T> outcome) {
        if (outcome instanceof Outcome.Failed<T> failed) {
            heard = true;
            heardByCaller();
            if (report != null) {
                report.retract();
            }
            OpenScopes scopes = ThreadRecord.current().ownScopes();
            if (scopes != null) {
                scopes.heard(failed.cause());
            }
        }
        return outcome;
    }
}
