package dev.parley.events.task;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.ChannelClosedException;
import dev.parley.events.Event;
import dev.parley.events.Sender;
import dev.parley.events.ThrowingConsumer;
import dev.parley.events.ThrowingFunction;
import dev.parley.handler.Suspension;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A loop that owns some state: each turn it syncs on the event that its step makes from the state, and the event's
 * value is the next state. Turns cost no stack, and each happens-before the next.
 *
 * <p>However it ends, its {@code onStop} gets the last state, the channels that it owns are closed, and pending
 * {@link #ask}s throw. Its failure is dealt with as a {@link Task}'s is, and is reported by the time that
 * {@link #close} returns.
 *
 * @param <S> the state
 */
public final class Manager<S> implements AutoCloseable {
    private final ManagerLoop<S> loop;
    private final Event<?> refusal;

    private Manager(ManagerLoop<S> loop) {
        this.loop = loop;
        this.refusal = loop.wrap(outcome -> {
            loop.throwScopesFailure();
            throw refusal(loop.hear(outcome));
        });
    }

    /**
     * Starts a manager on a task of its own.
     *
     * @param <S> the state
     * @param name names the manager and its task
     * @param initial the first state
     * @param step makes, from a state, the event that yields the next
     * @return the manager
     */
    public static <S> Manager<S> start(
            String name, S initial, ThrowingFunction<? super S, ? extends Event<? extends S>, ?> step) {
        return Manager.<S>of(name, initial, step).start();
    }

    /**
     * Describes a manager, to be refined and then started.
     *
     * @param <S> the state
     * @param name names the manager and its task
     * @param initial the first state
     * @param step makes, from a state, the event that yields the next
     * @return the description
     */
    public static <S> Builder<S> of(
            String name, S initial, ThrowingFunction<? super S, ? extends Event<? extends S>, ?> step) {
        return new Builder<>(
                notNull(name, "Manager", "name"),
                notNull(initial, "Manager", "initial state"),
                notNull(step, "Manager", "step"));
    }

    /**
     * Describes a request and its reply as one event, which commits when the manager answers. If it loses a choice, a
     * request that the manager has not taken is withdrawn, and an answer to one that it has is refused, so whatever was
     * on offer stays with the manager.
     *
     * @param <Q> the request
     * @param <R> the answer
     * @param requests a channel on which the manager receives
     * @param request makes the request, once per sync that gets as far as asking
     * @return an event that yields the answer, or throws {@link ChannelClosedException} once the manager has ended
     */
    public <Q, R> Event<R> ask(Sender<Q> requests, ThrowingFunction<Reply<R>, ? extends Q, ?> request) {
        Event<R> answer = new Ask<>(loop, notNull(requests, "ask", "channel"), notNull(request, "ask", "function"));
        @SuppressWarnings("unchecked") // It only ever throws.
        Event<R> refused = (Event<R>) refusal;
        // In this order, an answer that comes at once spares the sync any dealings with the ending.
        return Event.prioritize(answer, refused);
    }

    /**
     * Syncs on {@link #ask}. The answer's type is inferred from the use that is made of it.
     *
     * @param <Q> the request
     * @param <R> the answer
     * @param requests a channel on which the manager receives
     * @param request makes the request
     * @return the answer
     * @throws InterruptedException if interrupted first, in which case the manager keeps its answer
     * @throws ChannelClosedException if the manager has ended
     */
    public <Q, R> R call(Sender<Q> requests, ThrowingFunction<Reply<R>, ? extends Q, ?> request)
            throws InterruptedException {
        return this.<Q, R>ask(requests, request).sync();
    }

    /**
     * Does the same for a request that says nothing but where to answer.
     *
     * @param <R> the answer
     * @param requests a channel on which the manager receives
     * @return the answer
     * @throws InterruptedException if interrupted first, in which case the manager keeps its answer
     * @throws ChannelClosedException if the manager has ended
     */
    public <R> R call(Sender<Reply<R>> requests) throws InterruptedException {
        return this.<Reply<R>, R>call(requests, reply -> reply);
    }

    /**
     * Describes a wait for the manager's end, which comes after its {@code onStop} and the closing of its channels.
     *
     * @return an event that yields the last state if {@code until} ended it, or that it failed or was closed
     */
    public Event<Outcome<S>> doneEvent() {
        return loop.heardEvent();
    }

    /**
     * Stops the manager at its next wait, and waits for its end; but not from within its own turn, or where parking is
     * forbidden. Closing twice is harmless.
     */
    @Override
    public void close() {
        loop.stop();
        if (!loop.ended.isSet() && !loop.isRunningHere() && Suspension.canSuspend()) {
            loop.ended.syncUninterruptibly();
        }
        if (loop.ended.isSet()) {
            loop.reportNow();
        }
    }

    @Override
    public String toString() {
        return loop.subject();
    }

    private ChannelClosedException refusal(Outcome<S> outcome) {
        Throwable cause = outcome instanceof Outcome.Failed<S> failed ? failed.cause() : null;
        return new ChannelClosedException(
                "ask got no answer: " + this + (cause == null ? " has ended" : " has failed, for the cause below"),
                cause);
    }

    /**
     * A manager that has not started. Each start makes a new manager from the settings as they are then.
     *
     * @param <S> the state
     */
    public static final class Builder<S> {
        private final String name;
        private final S initial;
        private final ThrowingFunction<? super S, ? extends Event<? extends S>, ?> step;
        private final List<Sender<?>> owned = new ArrayList<>();
        private Predicate<? super S> until = state -> false;
        private ThrowingConsumer<? super S, ?> onStop = state -> {};

        private Builder(String name, S initial, ThrowingFunction<? super S, ? extends Event<? extends S>, ?> step) {
            this.name = name;
            this.initial = initial;
            this.step = step;
        }

        /**
         * Ends the manager at the first state that passes a test, the initial one included.
         *
         * @param done the test
         * @return this builder
         */
        public Builder<S> until(Predicate<? super S> done) {
            until = notNull(done, "until", "test");
            return this;
        }

        /**
         * Sets what is done with the last state, however the manager ends. It runs shielded from cancellation, before
         * the owned channels close; to drain one, close it first.
         *
         * @param action what to do
         * @return this builder
         */
        public Builder<S> onStop(ThrowingConsumer<? super S, ?> action) {
            onStop = notNull(action, "onStop", "action");
            return this;
        }

        /**
         * Adds channels to be closed when the manager ends, or failed if it failed.
         *
         * @param channels the channels
         * @return this builder
         */
        public Builder<S> owning(Sender<?>... channels) {
            for (Sender<?> channel : notNull(channels, "owning", "channels")) {
                owned.add(notNull(channel, "owning", "channel"));
            }
            return this;
        }

        /**
         * Starts the manager on a task of its own.
         *
         * @return the manager
         */
        public Manager<S> start() {
            return startIn(null);
        }

        /**
         * Starts the manager as one of a scope's tasks. Its failure is the scope's, and it stops when the scope is
         * cancelled or closed. A join of the scope waits for it too.
         *
         * @param scope the scope
         * @return the manager
         * @throws IllegalStateException if the scope is closed
         */
        public Manager<S> start(Scope scope) {
            return startIn(notNull(scope, "Manager.start", "scope").core);
        }

        /**
         * Starts the manager on no thread: each turn runs on the thread that commits its event, which saves two thread
         * switches per request. Its step, wraps and {@code onStop} may not wait. They ignore that thread's interrupt,
         * cancellation and host, and use the environment that is in force here.
         *
         * @return the manager
         */
        public Manager<S> inline() {
            ManagerLoop<S> loop = newLoop(null);
            loop.startInline();
            return new Manager<>(loop);
        }

        /**
         * Runs the manager in this thread. Its failure is thrown as a sync's would be.
         *
         * @return the state that ended it
         * @throws InterruptedException if interrupted, which ends it
         */
        public S run() throws InterruptedException {
            return newLoop(null).runHere();
        }

        private Manager<S> startIn(@Nullable ScopeCore scope) {
            ManagerLoop<S> loop = newLoop(scope);
            loop.startTask();
            return new Manager<>(loop);
        }

        private ManagerLoop<S> newLoop(@Nullable ScopeCore scope) {
            return new ManagerLoop<>(name, scope, initial, step, until, onStop, List.copyOf(owned));
        }
    }
}
