package dev.parley.events;

import static dev.parley.handler.internal.wait.Checks.nanos;
import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.internal.commit.BlockingSync;
import dev.parley.events.internal.future.FutureSync;
import dev.parley.events.internal.future.Stages;
import dev.parley.events.internal.plan.Choice;
import dev.parley.events.internal.plan.Composite;
import dev.parley.events.internal.plan.Constant;
import dev.parley.events.internal.plan.Guard;
import dev.parley.events.internal.plan.OnAbort;
import dev.parley.events.internal.plan.Wrap;
import dev.parley.events.internal.primitive.Death;
import dev.parley.events.internal.primitive.Latch;
import dev.parley.events.internal.primitive.Timeout;
import io.vavr.control.Option;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;

/**
 * A wait, as a value. Events are immutable, reusable and shareable; building one does nothing until it is synced.
 *
 * <p>A sync runs the guards from left to right, commits exactly one branch or none, tells the losers, and then runs the
 * winner's wraps. If a timeout, an interrupt or a cancellation wins, nothing was sent or taken.
 *
 * <p>The functions given to an event may throw anything. A sync passes on an unchecked exception or an
 * {@link InterruptedException} as it is, and any other as the cause of a
 * {@link java.util.concurrent.CompletionException}.
 *
 * @param <T> what the event yields
 */
public abstract sealed class Event<T> permits Primitive, Composite {
    /** For the two kinds of event; a new event of your own extends {@link Primitive}. */
    protected Event() {}

    /**
     * Makes an event that is never ready.
     *
     * @param <T> any type
     * @return the event
     */
    public static <T> Event<T> never() {
        return Constant.never();
    }

    /**
     * Makes an event that is always ready.
     *
     * @param <T> the value's type
     * @param value what it yields
     * @return the event
     */
    public static <T> Event<T> always(T value) {
        return new Constant<>(notNull(value, "always", "value"));
    }

    /**
     * Chooses uniformly among the branches that are ready, however they nest, or else the first to become ready.
     *
     * @param <T> what every branch yields
     * @param events the branches; with none, the choice is never ready
     * @return the choice
     */
    @SafeVarargs
    @SuppressWarnings("varargs") // The array is copied.
    public static <T> Event<T> choose(Event<? extends T>... events) {
        return Choice.of(false, events);
    }

    /**
     * Chooses as {@link #choose(Event...)} does.
     *
     * @param <T> what every branch yields
     * @param events the branches, which are copied
     * @return the choice
     */
    public static <T> Event<T> choose(Iterable<? extends Event<? extends T>> events) {
        return Choice.of(false, events);
    }

    /**
     * Chooses so that a later branch wins only while the earlier ones are not ready. Inside a {@code choose} it counts
     * as one branch.
     *
     * @param <T> what every branch yields
     * @param events the branches, most urgent first
     * @return the choice
     */
    @SafeVarargs
    @SuppressWarnings("varargs") // The array is copied.
    public static <T> Event<T> prioritize(Event<? extends T>... events) {
        return Choice.of(true, events);
    }

    /**
     * Chooses as {@link #prioritize(Event...)} does.
     *
     * @param <T> what every branch yields
     * @param events the branches, most urgent first, which are copied
     * @return the choice
     */
    public static <T> Event<T> prioritize(Iterable<? extends Event<? extends T>> events) {
        return Choice.of(true, events);
    }

    /**
     * Syncs on {@link #choose(Event...)} of the branches.
     *
     * @param <T> what every branch yields
     * @param events the branches
     * @return what the winner yields
     * @throws InterruptedException if interrupted before a commit
     */
    @SafeVarargs
    @SuppressWarnings("varargs") // The array is copied.
    public static <T> T select(Event<? extends T>... events) throws InterruptedException {
        return Choice.<T>of(false, events).sync();
    }

    /**
     * Makes an event afresh at each sync, before any branch is tried. If the guard throws, so does the sync, and the
     * guards to its right do not run.
     *
     * @param <T> what the event yields
     * @param guard makes the event
     * @return the guarded event
     */
    public static <T> Event<T> guard(Callable<? extends Event<? extends T>> guard) {
        notNull(guard, "guard", "function");
        return new Guard<>("guard", guard);
    }

    /**
     * Is a guard that learns if it loses: the nack becomes ready on every way out of the sync but a commit inside the
     * event that the guard made, before the winner's wraps run.
     *
     * @param <T> what the event yields
     * @param guard makes the event, given this sync's nack
     * @return the guarded event
     */
    public static <T> Event<T> withNack(ThrowingFunction<Event<Unit>, ? extends Event<? extends T>, ?> guard) {
        return new Guard<>(Latch::nack, notNull(guard, "withNack", "function"));
    }

    /**
     * Switches a branch on or off.
     *
     * @param <T> what the event yields
     * @param condition whether the branch takes part
     * @param event makes the branch at each sync; it is not called if the condition is false
     * @return a guard, or {@link #never}
     */
    public static <T> Event<T> when(boolean condition, Callable<? extends Event<? extends T>> event) {
        notNull(event, "when", "function");
        return condition ? new Guard<>("when", event) : never();
    }

    /**
     * Makes an event that is ready some time after each sync on it starts, on the host's clock, and never sooner.
     *
     * @param duration how long; zero or less is ready at once, and 292 years or more is never
     * @return the event
     */
    public static Event<Unit> timeout(Duration duration) {
        return new Timeout("timeout", nanos(duration, "timeout"), all -> all);
    }

    /**
     * Makes an event that is ready once a stage is complete, and yields its value or throws its failure. Losing a
     * choice does not cancel the stage.
     *
     * @param <T> the stage's value
     * @param stage a future, for example
     * @return the event
     */
    public static <T> Event<T> from(CompletionStage<? extends T> stage) {
        return Stages.event(notNull(stage, "from", "stage"));
    }

    /**
     * Makes an event that is ready once a thread has ended. A waiting sync notices within about 50 ms.
     *
     * @param thread the thread, which need not have started
     * @return the event
     */
    public static Event<Unit> death(Thread thread) {
        return new Death(notNull(thread, "death", "thread"));
    }

    /**
     * Transforms the value after the commit, in the syncing thread and under no lock. The function may itself sync; if
     * it throws, the commit stands.
     *
     * @param <R> the new value's type
     * @param function the transformation
     * @return the wrapped event
     */
    public final <R> Event<R> wrap(ThrowingFunction<? super T, ? extends R, ?> function) {
        return Wrap.map(this, notNull(function, "wrap", "function"));
    }

    /**
     * Replaces the value.
     *
     * @param <R> the new value's type
     * @param value what to yield instead
     * @return the wrapped event
     */
    public final <R> Event<R> as(R value) {
        notNull(value, "as", "value");
        return wrap(ignored -> value);
    }

    /**
     * Acts on the value after the commit, as a wrap does, and passes it on.
     *
     * @param action what to do
     * @return the wrapped event
     */
    public final Event<T> onCommit(ThrowingConsumer<? super T, ?> action) {
        notNull(action, "onCommit", "action");
        return wrap(value -> {
            action.accept(value);
            return value;
        });
    }

    /**
     * Acts on every way out of a sync but a commit inside this event, before the winner's wraps. What the action throws
     * goes to the uncaught-exception handler, so that the winner's value is not lost.
     *
     * @param action what to do
     * @return the event
     */
    public final Event<T> onAbort(Runnable action) {
        return new OnAbort<>(this, notNull(action, "onAbort", "action"));
    }

    /**
     * Turns a failure of this branch, once it has won, into a value: a closed channel, a failed future, a wrap that
     * threw. It does not see a guard's failure or an interrupt of the wait, since then no branch has won.
     *
     * @param <X> the failures to catch
     * @param type their class
     * @param function makes the value
     * @return the wrapped event
     */
    public final <X extends Throwable> Event<T> recover(
            Class<X> type, ThrowingFunction<? super X, ? extends T, ?> function) {
        return Wrap.recover(this, notNull(type, "recover", "class"), notNull(function, "recover", "function"));
    }

    /**
     * Follows this event with a further sync. This event alone decides a choice, a poll or a timed sync; once it has
     * committed, the next is waited for however long it takes. In an async sync that takes no thread.
     *
     * @param <R> what the next event yields
     * @param next makes the next event from this one's value
     * @return the sequence
     */
    public final <R> Event<R> then(ThrowingFunction<? super T, ? extends Event<? extends R>, ?> next) {
        return Wrap.then(this, notNull(next, "then", "function"));
    }

    /**
     * Waits for the event, through whichever host is installed. An interrupt that comes after the commit stays set.
     *
     * @return the event's value
     * @throws InterruptedException if interrupted before a commit, even if the event is ready
     */
    public final T sync() throws InterruptedException {
        return BlockingSync.sync(this);
    }

    /**
     * Waits for the event for a limited time.
     *
     * @param timeout how long, on the host's clock
     * @return the value, or none if the time ran out with nothing committed
     * @throws InterruptedException if interrupted before a commit
     */
    public final Option<T> sync(Duration timeout) throws InterruptedException {
        return BlockingSync.sync(this, nanos(timeout, "sync"));
    }

    /**
     * Waits for the event through interrupts and task cancellation, which stay pending.
     *
     * @return the event's value
     */
    public final T syncUninterruptibly() {
        return BlockingSync.syncUninterruptibly(this);
    }

    /**
     * Commits the event only if it is ready now. It works in an interrupted thread.
     *
     * @return the value, or none
     */
    public final Option<T> poll() {
        return BlockingSync.poll(this);
    }

    /**
     * Syncs without a thread. The guards run in this call; the wraps, and the future's dependents, run on the thread
     * that commits. None of them may wait.
     *
     * <p>Cancelling or completing the future from outside, or one derived from it, withdraws the sync. If the sync has
     * committed, it does nothing and the value arrives, through every stage, async ones too; one that stays in its
     * executor's queue for half a second more runs on a shared thread. Only a stage that is
     * waiting for somebody else's future, as {@code thenCompose} and {@code thenCombine} may, can still be cancelled or
     * time out. {@code anyOf}, {@code allOf} and the stages of other futures are not derived from this one, and
     * withdraw nothing; to race syncs, {@code choose} among their events.
     *
     * @return the event's value or failure
     */
    public final CompletableFuture<T> syncAsync() {
        return FutureSync.start(this, null);
    }

    /**
     * Syncs as {@link #syncAsync()} does, but runs the wraps on an executor, where they may wait. If the executor
     * refuses them they run on the committing thread, so that the value is not lost.
     *
     * @param executor runs the wraps and completes the future
     * @return the event's value or failure
     */
    public final CompletableFuture<T> syncAsync(Executor executor) {
        return FutureSync.start(this, notNull(executor, "syncAsync", "executor"));
    }
}
