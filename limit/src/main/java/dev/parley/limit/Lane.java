package dev.parley.limit;

import static dev.parley.limit.Arguments.notNull;

import dev.parley.events.Event;
import dev.parley.events.ThrowingFunction;
import dev.parley.events.ThrowingRunnable;
import dev.parley.events.ThrowingSupplier;
import dev.parley.events.Unit;
import dev.parley.handler.Strand;
import dev.parley.handler.Suspension;
import dev.parley.limit.LimitExceededException.Reason;
import io.vavr.control.Option;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The ways into a {@link Limiter}, for one key, priority and weight. A limiter is its own plain lane. Lanes are
 * immutable and cheap to make, and any thread may use them.
 *
 * <p>Every way in throws {@link LimitExceededException} for a refusal. Should the limiter's own manager fail, they
 * throw {@link IllegalStateException} with that failure as the cause.
 */
public sealed class Lane permits Limiter {
    final Entry entry;
    private final Terms terms;

    Lane(Entry entry, Terms terms) {
        this.entry = entry;
        this.terms = terms;
    }

    /**
     * Says on whose behalf the work runs. Keys with waiters share the places equally, and a key alone may use them all.
     *
     * @param key a tenant, a user or a route; by default the empty one
     * @return the lane, with this one's priority and weight
     */
    public Lane key(String key) {
        return new Lane(
                entry, new Terms(notNull(key, "key"), terms.priority(), terms.weight(), terms.mayLeaveUnseen()));
    }

    /**
     * Says how urgent the work is. A higher priority goes first, whatever its key, and is dropped last.
     *
     * @param priority any number; by default zero
     * @return the lane, with this one's key and weight
     */
    public Lane priority(int priority) {
        return new Lane(entry, new Terms(terms.key(), priority, terms.weight(), terms.mayLeaveUnseen()));
    }

    /**
     * Says how many places the work takes, all at once. One above a fixed limit is refused, and one above an adaptive
     * limit runs alone.
     *
     * @param weight positive; by default one
     * @return the lane, with this one's key and priority
     */
    public Lane weight(int weight) {
        return new Lane(
                entry,
                new Terms(terms.key(), terms.priority(), Arguments.positive(weight, "weight"), terms.mayLeaveUnseen()));
    }

    /**
     * Says that callers may give up without the limiter's hearing of it, as HTTP clients do. While the queue of a fixed
     * limit keeps growing, those who have only just come then go first, and those who have waited 30 s are shed.
     *
     * @return the lane, with this one's key, priority and weight
     */
    public Lane mayLeaveUnseen() {
        return new Lane(entry, new Terms(terms.key(), terms.priority(), terms.weight(), true));
    }

    /**
     * Runs work in this thread, holding a place. If the work is evicted and throws an exception, that becomes the cause
     * of a {@link LimitExceededException}; if it finishes anyway, it keeps its result. Work that throws a timeout or a
     * refusal counts as {@linkplain Permit#dropped dropped}.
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
        Request request = entry.await(terms);
        Holding holding = request.holding;
        Exit exit = Exit.BROKEN_OFF;
        try {
            if (holding != null && !Suspension.threadless()) {
                holding.tie(Strand.current());
            }
            R result = work.get();
            exit = Exit.DONE;
            return result;
        } catch (Exception failure) {
            if (holding != null && holding.isEvicted()) {
                throw new LimitExceededException(entry.core.settings.name(), Reason.EVICTED, failure);
            }
            exit = Exit.after(failure);
            throw failure;
        } finally {
            if (holding != null) {
                holding.end();
            }
            entry.fastPath.leave(request, exit);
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
     * <p>Cancelling the future, or completing it as {@code orTimeout} does, leaves the queue. The stage of work that
     * has started is never cancelled, by that or by an eviction, since that would free its place while the work may run
     * on. Work that can stop should use {@link #callAsync(ThrowingFunction)}.
     *
     * @param <R> the work's result
     * @param work starts the work: in this call if a place is free, and otherwise on a task of its own
     * @return the work's result or failure, or the refusal; the place is free by the time that the work completes it
     */
    public <R extends @Nullable Object> CompletableFuture<R> callAsync(
            Callable<? extends CompletionStage<? extends R>> work) {
        notNull(work, "work");
        return callAsync(permit -> work.call());
    }

    /**
     * Does as {@link #callAsync(Callable)} does, for work that watches its permit: {@link Permit#stoppedEvent} fires at
     * an eviction, and when the future is cancelled or times out. If it is evicted and fails with an exception, that
     * becomes the cause of a {@link LimitExceededException}.
     *
     * @param <R> the work's result
     * @param work starts the work, given its permit, which it need not close
     * @return the work's result or failure, or the refusal
     */
    public <R extends @Nullable Object> CompletableFuture<R> callAsync(
            ThrowingFunction<Permit, ? extends CompletionStage<? extends R>, ?> work) {
        return startAsync(work, null);
    }

    /**
     * Does as {@link #callAsync(Callable)} does, but starts the work on an executor, whether or not it had to wait.
     *
     * @param <R> the work's result
     * @param work starts the work
     * @param executor runs that; if it refuses, so does the future, and the place is freed
     * @return the work's result or failure, or the refusal
     */
    public <R extends @Nullable Object> CompletableFuture<R> callAsync(
            Callable<? extends CompletionStage<? extends R>> work, Executor executor) {
        notNull(work, "work");
        return callAsync(permit -> work.call(), executor);
    }

    /**
     * Does as {@link #callAsync(ThrowingFunction)} does, but starts the work on an executor.
     *
     * @param <R> the work's result
     * @param work starts the work, given its permit, which it need not close
     * @param executor runs that; if it refuses, so does the future, and the place is freed
     * @return the work's result or failure, or the refusal
     */
    public <R extends @Nullable Object> CompletableFuture<R> callAsync(
            ThrowingFunction<Permit, ? extends CompletionStage<? extends R>, ?> work, Executor executor) {
        return startAsync(work, notNull(executor, "executor"));
    }

    /**
     * Waits for a place, as syncing on {@link #acquireEvent} does.
     *
     * @return the permit, to be closed by the caller
     * @throws InterruptedException if interrupted first, in which case no place is held
     */
    public Permit acquire() throws InterruptedException {
        Owner owner = Owner.caller();
        return entry.permit(entry.await(terms), owner);
    }

    /**
     * Describes a wait for a place. If it loses a choice it holds no place and has left the queue, though an eviction
     * that it began stands. Once a wrap has been handed the permit, closing it is that wrap's job.
     *
     *
     * <p>As a member of an event set it stays in the queue between syncs, like any other waiter. If its turn comes
     * while nobody syncs on the set, the place goes to others, and the member queues again at the next sync.
     *
     * @return an event that yields the permit; a refusal wins the choice and throws, so {@code recover} can catch it
     */
    public Event<Permit> acquireEvent() {
        return Event.guard(() -> new AcquireAttempt(entry, terms, null).event());
    }

    /**
     * Waits for a place without a thread, as {@code acquireEvent().syncAsync()} does. Cancelling the future leaves the
     * queue.
     *
     * @return a permit that is tied to no thread, to be closed by the caller; or the refusal
     */
    public CompletableFuture<Permit> acquireAsync() {
        Request request = entry.tryEnter(terms);
        return request != null
                ? CompletableFuture.completedFuture(entry.permit(request, null))
                : acquireEvent().syncAsync();
    }

    /**
     * Takes a place if there is one that nobody holds or is asking for. It never evicts, and works in an interrupted
     * thread and where parking is forbidden.
     *
     * @return the permit, to be closed by the caller, or none
     * @throws LimitExceededException if the limiter is closed, or the weight is above its fixed limit
     */
    public Option<Permit> tryAcquire() {
        Owner owner = Owner.caller();
        Request request = entry.tryEnter(terms);
        if (request != null) {
            return Option.some(entry.permit(request, owner));
        } else if (entry.core.closed) {
            throw entry.refusal(Reason.CLOSED);
        } else if (entry.core.lock.call(() -> entry.core.places.canNeverFit(terms))) {
            throw entry.refusal(Reason.TOO_HEAVY);
        }
        entry.count(Reason.FULL);
        return Option.none();
    }

    @Override
    public String toString() {
        return "lane of " + entry.core;
    }

    private <R extends @Nullable Object> CompletableFuture<R> startAsync(
            ThrowingFunction<Permit, ? extends CompletionStage<? extends R>, ?> work, @Nullable Executor executor) {
        return new AsyncCall<R>(entry.core.settings.name(), notNull(work, "work")).start(acquireAsync(), executor);
    }
}
