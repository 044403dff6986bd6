package dev.parley.events.task;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.Event;
import dev.parley.events.Sender;
import dev.parley.events.ThrowingConsumer;
import dev.parley.events.ThrowingFunction;
import dev.parley.events.Unit;
import dev.parley.events.internal.commit.AsyncSync;
import dev.parley.events.internal.primitive.Latch;
import dev.parley.handler.Strand;
import dev.parley.handler.Suspension;
import dev.parley.handler.internal.wait.CapturedContext;
import dev.parley.handler.internal.wait.Failures;
import dev.parley.handler.internal.wait.Recovery;
import dev.parley.handler.internal.wait.Stops;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One manager's turns and its end, on a task, in the caller's thread or on no thread.
 *
 * <p>Invariants: one turn runs at a time, which guards the plain fields. {@code onStop} runs once, after the last.
 *
 * @param <S> the state
 */
final class ManagerLoop<S> extends TaskRun<S> {
    /** Is set after the ending, for a closer, whose wait must not count as having heard of a failure. */
    final Latch<Unit> ended = new Latch<>(this);

    private final ThrowingFunction<? super S, ? extends Event<? extends S>, ?> step;
    private final Predicate<? super S> until;
    private final ThrowingConsumer<? super S, ?> onStop;
    private final List<Sender<?>> owned;
    private S state;

    /** How it has ended, once {@code onStop} has begun. */
    private @Nullable Outcome<S> last;

    /** Set once, as its channels begin to close. */
    private volatile boolean closing;

    /** Written before the manager is handed out. */
    private @Nullable Inline inline;

    /** The manager's own thread, which alone writes it and alone can find itself here. */
    private @Nullable Thread thread;

    ManagerLoop(
            String name,
            @Nullable ScopeCore scope,
            S initial,
            ThrowingFunction<? super S, ? extends Event<? extends S>, ?> step,
            Predicate<? super S> until,
            ThrowingConsumer<? super S, ?> onStop,
            List<Sender<?>> owned) {
        super(name, scope);
        this.state = initial;
        this.step = step;
        this.until = until;
        this.onStop = onStop;
        this.owned = owned;
    }

    void startTask() {
        start(this::loop);
    }

    void startInline() {
        inline = new Inline();
        inline.start(Event.always(state));
    }

    S runHere() throws InterruptedException {
        Throwable thrown = null;
        try {
            loop();
        } catch (Throwable failure) {
            thrown = failure;
        }
        Outcome<S> outcome = cleanUp(
                thrown == null
                        ? new Outcome.Success<>(state)
                        : outcomeOf(
                                thrown,
                                Stops.isInterruption(thrown) || Strand.current().isCancelled()));
        closeChannels(outcome);
        if (outcome instanceof Outcome.Failed<S> failed) {
            boolean held = thrown != null && Failures.holds(thrown, failed.cause());
            thrown = held ? thrown : Failures.combine(thrown, failed.cause());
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
        if (inline != null) {
            inline.withdraw();
        } else {
            cancel();
        }
    }

    boolean isClosing() {
        return closing;
    }

    boolean isRunningHere() {
        return thread == Thread.currentThread();
    }

    @Override
    String kind() {
        return "manager";
    }

    @Override
    Outcome<S> cleanUp(Outcome<S> outcome) {
        if (last != null) {
            return last;
        }
        last = outcome;
        try {
            if (Suspension.threadless()) {
                onStop.accept(state);
            } else {
                thread = Thread.currentThread();
                Task.shielded(() -> onStop.accept(state));
            }
        } catch (Throwable thrown) {
            last = new Outcome.Failed<>(Failures.combine(
                    outcome instanceof Outcome.Failed<S> failed ? failed.cause() : null, thrown));
        }
        return last;
    }

    @Override
    boolean hasChannels() {
        return !owned.isEmpty();
    }

    @Override
    void closeChannels(Outcome<S> outcome) {
        closing = true;
        for (Sender<?> channel : owned) {
            try {
                if (outcome instanceof Outcome.Failed<S> failed) {
                    channel.fail(failed.cause());
                } else {
                    channel.close();
                }
            } catch (Throwable thrown) {
                if (Recovery.isPassing(thrown)) {
                    throw thrown;
                }
                Failures.report(thrown);
            }
        }
    }

    @Override
    void ended() {
        ended.set(Unit.UNIT);
    }

    private S loop() throws Exception {
        thread = Thread.currentThread();
        while (!until.test(state)) {
            state = nextEvent().sync();
        }
        return state;
    }

    private Event<? extends S> nextEvent() throws Exception {
        return notNull(step.apply(state), name(), "event that the step returned");
    }

    private final class Inline extends AsyncSync {

        Inline() {
            super(CapturedContext.ofCaller(), null);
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
                end(done ? new Outcome.Success<>(state) : new Outcome.Cancelled<>());
            }
        }

        @Override
        protected void failed(Throwable failure) {
            if (failure instanceof StackOverflowError overflow && !isRecovering()) {
                // The borrowed stack may be all but full. The turn comes back here on another.

                throw overflow;
            }
            end(new Outcome.Failed<>(failure));
        }

        @Override
        protected void withdrawn() {
            end(new Outcome.Cancelled<>());
        }
    }
}
