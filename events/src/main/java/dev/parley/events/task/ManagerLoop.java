package dev.parley.events.task;

import static dev.parley.handler.internal.Checks.notNull;

import dev.parley.events.Event;
import dev.parley.events.Sender;
import dev.parley.events.ThrowingConsumer;
import dev.parley.events.ThrowingFunction;
import dev.parley.events.Unit;
import dev.parley.events.engine.AsyncSync;
import dev.parley.events.engine.Latch;
import dev.parley.handler.Suspension;
import dev.parley.handler.internal.Failures;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One manager's turns and its end, on a task, in the caller's thread or on no thread.
 *
 * <p>Invariants: one turn runs at a time, which guards the state. {@link #end} runs once, after the last.
 *
 * @param <S> the state
 */
final class ManagerLoop<S> {
    final Ending<S> ending;

    /** Is set after the ending, for a closer, whose wait must not count as having heard of a failure. */
    final Latch<Unit> ended;

    private final ThrowingFunction<? super S, ? extends Event<? extends S>, ?> step;
    private final Predicate<? super S> until;
    private final ThrowingConsumer<? super S, ?> onStop;
    private final List<Sender<?>> owned;
    private S state;

    /** Written before the manager is handed out. */
    private Runnable stopper = () -> {};

    /** The manager's own thread, which alone writes it and alone can find itself here. */
    private @Nullable Thread thread;

    ManagerLoop(
            String name,
            S initial,
            ThrowingFunction<? super S, ? extends Event<? extends S>, ?> step,
            Predicate<? super S> until,
            ThrowingConsumer<? super S, ?> onStop,
            List<Sender<?>> owned) {
        this.ending = new Ending<>(name) {
            @Override
            String kind() {
                return "manager";
            }
        };
        this.ended = new Latch<>(ending);
        this.state = initial;
        this.step = step;
        this.until = until;
        this.onStop = onStop;
        this.owned = owned;
    }

    void startTask() {
        TaskRun<S> task = new TaskRun<>(ending.name());
        stopper = task::cancel;
        task.start(Suspension.environment(), this::loop, this::endAndAnnounce);
    }

    void startInline() {
        Inline inline = new Inline();
        stopper = inline::withdraw;
        inline.start(Event.always(state));
    }

    S runHere() throws InterruptedException {
        Throwable thrown = null;
        try {
            loop();
        } catch (Throwable failure) {
            thrown = failure;
        }
        Outcome<S> outcome = end(thrown == null ? new Outcome.Success<>(state) : Ending.outcomeOf(thrown, true));
        if (outcome instanceof Outcome.Failed<S> failed) {
            thrown = thrown == null ? failed.cause() : thrown;
            if (failed.cause() != thrown) {
                thrown.addSuppressed(failed.cause());
            }
        }
        if (thrown instanceof InterruptedException interrupted) {
            throw interrupted;
        }
        if (thrown != null) {
            throw Failures.unchecked(thrown);
        }
        return state;
    }

    void stop() {
        stopper.run();
    }

    boolean isRunningHere() {
        return thread == Thread.currentThread();
    }

    private S loop() throws Exception {
        thread = Thread.currentThread();
        while (!until.test(state)) {
            state = nextEvent().sync();
        }
        return state;
    }

    private Event<? extends S> nextEvent() throws Exception {
        return notNull(step.apply(state), ending.name(), "event that the step returned");
    }

    private void endAndAnnounce(Outcome<S> outcome) {
        try {
            ending.announce(end(outcome));
        } finally {
            ended.set(Unit.UNIT);
        }
    }

    private Outcome<S> end(Outcome<S> outcome) {
        Throwable failure = outcome instanceof Outcome.Failed<S> failed ? failed.cause() : null;
        try {
            if (Suspension.threadless()) {
                onStop.accept(state);
            } else {
                thread = Thread.currentThread();
                Task.shielded(() -> onStop.accept(state));
            }
        } catch (Throwable thrown) {
            failure = Failures.combine(failure, thrown);
        }
        Throwable cause = failure;
        for (Sender<?> channel : owned) {
            Failures.runReporting(cause == null ? channel::close : () -> channel.fail(cause));
        }
        return cause == null ? outcome : new Outcome.Failed<>(cause);
    }

    private final class Inline extends AsyncSync {
        Inline() {
            super(null);
        }

        @Override
        @SuppressWarnings({"unchecked", "NullAway"}) // The step's event yields a state.
        protected void succeeded(@Nullable Object value) {
            state = (S) value;
            Event<? extends S> event;
            boolean done;
            try {
                done = until.test(state);
                event = done || isWithdrawing() ? null : nextEvent();
            } catch (Throwable thrown) {
                failed(thrown);
                return;
            }
            if (event != null) {
                begin(event);
            } else {
                endAndAnnounce(done ? new Outcome.Success<>(state) : new Outcome.Cancelled<>());
            }
        }

        @Override
        protected void failed(Throwable failure) {
            endAndAnnounce(new Outcome.Failed<>(failure));
        }

        @Override
        protected void withdrawn() {
            endAndAnnounce(new Outcome.Cancelled<>());
        }
    }
}
