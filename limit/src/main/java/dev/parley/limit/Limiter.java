package dev.parley.limit;

import static dev.parley.limit.Arguments.notNegative;
import static dev.parley.limit.Arguments.notNull;

import dev.parley.events.Event;
import dev.parley.events.ThrowingFunction;
import dev.parley.events.ThrowingRunnable;
import dev.parley.events.ThrowingSupplier;
import dev.parley.events.Unit;
import dev.parley.limit.LimitExceededException.Reason;
import io.vavr.control.Option;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Bounds how much work runs at once. Any thread may use it.
 *
 * <p>Every way in throws {@link LimitExceededException} for a refusal. Should the limiter's own manager fail, they
 * throw {@link IllegalStateException} with that failure as the cause.
 */
public final class Limiter implements AutoCloseable {
    private final Admission admission;
    private final OverLimit overLimit;
    private final Event<Permit> acquire;

    private Limiter(Admission admission, OverLimit overLimit) {
        this.admission = admission;
        this.overLimit = overLimit;
        this.acquire = Event.guard(() -> new Entrance(admission).event());
    }

    /**
     * Makes a limiter whose newcomers wait while it is full.
     *
     * @param limit how many may hold a place at once; zero admits nobody
     * @return the limiter
     */
    public static Limiter of(int limit) {
        return builder(limit).build();
    }

    /**
     * Makes a limiter.
     *
     * @param limit how many may hold a place at once; zero admits nobody
     * @param overLimit what to do with a newcomer while it is full
     * @return the limiter
     */
    public static Limiter of(int limit, OverLimit overLimit) {
        return builder(limit).overLimit(overLimit).build();
    }

    /**
     * Describes a limiter, to be refined and then built.
     *
     * @param limit how many may hold a place at once; zero admits nobody
     * @return the description
     */
    public static Builder builder(int limit) {
        return new Builder(notNegative(limit, "limit"));
    }

    /**
     * Runs work in this thread, holding a place. If the work is evicted and throws an exception, that becomes the cause
     * of a {@link LimitExceededException}; if it finishes anyway, it keeps its result.
     *
     * @param <R> the work's result
     * @param <X> what it may throw
     * @param work the work
     * @return its result
     * @throws X if the work does
     * @throws InterruptedException if interrupted before the work starts
     */
    public <R extends @Nullable Object, X extends Exception> R call(ThrowingSupplier<R, X> work)
            throws X, InterruptedException {
        notNull(work, "work");
        try (Permit permit = new Entrance(admission).await()) {
            try {
                return work.get();
            } catch (Exception failure) {
                if (permit.isEvicted()) {
                    throw evicted(failure);
                }
                throw failure;
            }
        }
    }

    /**
     * Runs work with no result as {@link #call(ThrowingSupplier)} does.
     *
     * @param <X> what the work may throw
     * @param work the work
     * @throws X if it does
     * @throws InterruptedException if interrupted before the work starts
     */
    @SuppressWarnings("overloads") // A lambda with a value picks the other form, as with ExecutorService.submit.
    public <X extends Exception> void call(ThrowingRunnable<X> work) throws X, InterruptedException {
        notNull(work, "work");
        call(() -> {
            work.run();
            return Unit.UNIT;
        });
    }

    /**
     * Puts this limiter in front of a dispatcher. Dispatchers that share a limiter share its places.
     *
     * @param <Q> a request
     * @param <R> its response
     * @param inner the dispatcher
     * @return one that passes each request on within a {@link #call(ThrowingSupplier)}
     */
    public <Q extends @Nullable Object, R extends @Nullable Object> Dispatcher<Q, R> limit(
            Dispatcher<? super Q, ? extends R> inner) {
        notNull(inner, "dispatcher");
        return request -> call(() -> inner.dispatch(request));
    }

    /**
     * Waits for a place without a thread, starts the work, and holds the place until the work's stage completes.
     *
     * <p>Cancelling the future, or completing it as {@code orTimeout} does, leaves the queue. Work that has started is
     * never cancelled, by that or by an eviction, since a cancelled stage frees its place while its work may run on.
     * Work that can stop should use {@link #callAsync(ThrowingFunction)}.
     *
     * @param <R> the work's result
     * @param work starts the work, on this thread or the one that frees a place, and must not wait
     * @return the work's result or failure, or the refusal; the place is free by the time that the work completes it
     */
    public <R extends @Nullable Object> CompletableFuture<R> callAsync(
            Callable<? extends CompletionStage<? extends R>> work) {
        notNull(work, "work");
        return callAsync(permit -> work.call());
    }

    /**
     * Does as {@link #callAsync(Callable)} does, for work that watches its permit for eviction. If it is evicted and
     * fails with an exception, that becomes the cause of a {@link LimitExceededException}.
     *
     * @param <R> the work's result
     * @param work starts the work, given its permit, which it need not close
     * @return the work's result or failure, or the refusal
     */
    public <R extends @Nullable Object> CompletableFuture<R> callAsync(
            ThrowingFunction<Permit, ? extends CompletionStage<? extends R>, ?> work) {
        notNull(work, "work");
        return acquireAsync().thenCompose(permit -> {
            CompletableFuture<R> result = new CompletableFuture<>();
            try {
                var unused = notNull(work.apply(permit), "work's stage")
                        .whenComplete((value, failure) -> finish(permit, result, value, failure));
            } catch (Throwable failure) {
                finish(permit, result, null, failure);
            }
            return result;
        });
    }

    /**
     * Waits for a place, as syncing on {@link #acquireEvent} does. Where parking is forbidden, it succeeds whenever
     * {@link #tryAcquire} would.
     *
     * @return the permit, to be closed by the caller
     * @throws InterruptedException if interrupted first, in which case no place is held
     */
    public Permit acquire() throws InterruptedException {
        return new Entrance(admission).await().watchingHolder();
    }

    /**
     * Describes a wait for a place. If it loses a choice it holds no place and has left the queue, though an eviction
     * that it began stands. Once a wrap has been handed the permit, closing it is that wrap's job.
     *
     * <p>The event is ready when the manager answers, so a poll may miss a free place; {@link #tryAcquire} does not.
     *
     * <p>As a member of an event set it stays in the queue between syncs, like any other waiter. If its turn comes
     * while nobody syncs on the set, the place goes to others, and the member queues again at the next sync.
     *
     * @return an event that yields the permit; a refusal wins the choice and throws, so {@code recover} can catch it
     */
    public Event<Permit> acquireEvent() {
        return acquire;
    }

    /**
     * Waits for a place without a thread, as {@code acquireEvent().syncAsync()} does, but takes a free one without
     * waiting for the manager. Cancelling the future leaves the queue.
     *
     * @return a permit that is tied to no thread, to be closed by the caller; or the refusal
     */
    public CompletableFuture<Permit> acquireAsync() {
        Permit permit = new Permit(admission, null);
        return admission.walkInIfEasy(permit) ? CompletableFuture.completedFuture(permit) : acquire.syncAsync();
    }

    /**
     * Takes a place if there is one that nobody holds or is asking for. It never evicts, and works in an interrupted
     * thread and where parking is forbidden.
     *
     * @return the permit, to be closed by the caller, or none
     * @throws LimitExceededException if the limiter is closed
     */
    public Option<Permit> tryAcquire() {
        return new Entrance(admission).tryNow();
    }

    /**
     * Changes the limit, without waiting. Growing lets waiters in; shrinking evicts nobody.
     *
     * @param limit how many may hold a place at once
     */
    public void resize(int limit) {
        admission.tally.resize(notNegative(limit, "limit"));
        admission.tell(new Notice.Recount());
    }

    /**
     * Reads the counts, without waiting.
     *
     * @return the counts
     */
    public Stats stats() {
        return admission.tally.stats();
    }

    /**
     * Gives the name that errors and Flight Recorder events carry.
     *
     * @return the name
     */
    public String name() {
        return admission.settings.name();
    }

    /**
     * Tells what is done with a newcomer while every place is taken.
     *
     * @return the policy
     */
    public OverLimit overLimit() {
        return overLimit;
    }

    /** Refuses waiters and newcomers, and lets holders finish. It does not wait, and closing twice is harmless. */
    @Override
    public void close() {
        admission.close();
    }

    @Override
    public String toString() {
        return "limiter '" + name() + "'";
    }

    @SuppressWarnings("NullAway") // The value is the stage's own unless there is a failure.
    private <R extends @Nullable Object> void finish(
            Permit permit, CompletableFuture<R> result, @Nullable R value, @Nullable Throwable failure) {
        permit.close();
        if (failure == null) {
            result.complete(value);
            return;
        }
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        result.completeExceptionally(permit.isEvicted() && cause instanceof Exception ? evicted(cause) : cause);
    }

    private LimitExceededException evicted(Throwable cause) {
        return new LimitExceededException(name(), Reason.EVICTED, cause);
    }

    /** A limiter that has not been built. Each build makes a new one from the settings as they are then. */
    public static final class Builder {
        private final int limit;
        private String name = "limiter";
        private OverLimit overLimit = OverLimit.BLOCK;
        private int maxWaiting = 100_000;
        private @Nullable Duration maxWait;
        private Duration protectFor = Duration.ZERO;
        private boolean ownThread;

        private Builder(int limit) {
            this.limit = limit;
        }

        /**
         * Names the limiter in errors, deadlock reports and Flight Recorder events.
         *
         * @param name by default {@code limiter}
         * @return this builder
         */
        public Builder name(String name) {
            this.name = notNull(name, "name");
            return this;
        }

        /**
         * Sets what is done with a newcomer while every place is taken.
         *
         * @param policy by default {@link OverLimit#BLOCK}
         * @return this builder
         */
        public Builder overLimit(OverLimit policy) {
            overLimit = notNull(policy, "overLimit");
            return this;
        }

        /**
         * Bounds how many wait for a place; one more is refused at once. Zero makes any policy act as kill-new.
         *
         * @param count by default 100,000
         * @return this builder
         */
        public Builder maxWaiting(int count) {
            maxWaiting = notNegative(count, "maxWaiting");
            return this;
        }

        /**
         * Bounds how long each waits for a place before it is refused. Zero makes any policy act as kill-new.
         *
         * @param duration on the host's clock; by default there is no bound
         * @return this builder
         */
        public Builder maxWait(Duration duration) {
            maxWait = notNegative(duration, "maxWait");
            return this;
        }

        /**
         * Spares holders from kill-old until they have held their place for so long. Newcomers wait meanwhile.
         *
         * @param duration on the host's clock; by default zero
         * @return this builder
         */
        public Builder protectFor(Duration duration) {
            protectFor = notNegative(duration, "protectFor");
            return this;
        }

        /**
         * Gives the manager a task of its own, which lasts until the limiter is closed and its last holder has left. By
         * default the manager runs on its callers' threads, which is cheaper and needs no free carrier.
         *
         * @return this builder
         */
        public Builder onOwnThread() {
            ownThread = true;
            return this;
        }

        /**
         * Makes the limiter, which takes its clock and its task from the host that is installed here.
         *
         * @return the limiter
         */
        public Limiter build() {
            // A bound of zero must not refuse a caller whose place is free and who waits only for the manager's answer.
            Settings settings = maxWaiting == 0 || Duration.ZERO.equals(maxWait)
                    ? new Settings(name, OverLimit.KILL_NEW, 0, null, protectFor, ownThread)
                    : new Settings(name, overLimit, maxWaiting, maxWait, protectFor, ownThread);
            return new Limiter(new Admission(settings, limit), overLimit);
        }
    }
}
