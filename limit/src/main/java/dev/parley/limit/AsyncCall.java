package dev.parley.limit;

import dev.parley.events.ThrowingFunction;
import dev.parley.events.Unit;
import dev.parley.events.task.Outcome;
import dev.parley.events.task.Task;
import dev.parley.handler.ContextHook;
import dev.parley.limit.LimitExceededException.Reason;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One {@code callAsync}: it waits for a place, starts the work, and holds the place until the work's stage completes.
 *
 * <p>Invariant: whoever takes the permit out of {@code unstarted} closes it in the end. So work whose caller has given
 * up either never starts, or is told to stop.
 *
 * @param <R> the work's result
 */
@SuppressWarnings("FutureReturnValueIgnored") // Those stages only pass a completion on.
final class AsyncCall<R extends @Nullable Object> {
    private final String limiter;
    private final ThrowingFunction<Permit, ? extends CompletionStage<? extends R>, ?> work;
    private final Executor context = ContextHook.capture();
    private final CompletableFuture<R> result = new CompletableFuture<>();
    private final AtomicReference<@Nullable Permit> unstarted = new AtomicReference<>();

    /** Set once, before the result can complete. */
    private volatile @Nullable Permit permit;

    AsyncCall(String limiter, ThrowingFunction<Permit, ? extends CompletionStage<? extends R>, ?> work) {
        this.limiter = limiter;
        this.work = work;
    }

    /** With no executor, work that had to wait gets a task, so that it sees and delays nothing of the last holder's. */
    CompletableFuture<R> start(CompletableFuture<Permit> admission, @Nullable Executor executor) {
        Executor where = executor != null ? executor : admission.isDone() ? Runnable::run : this::onTask;
        CompletableFuture<R> outcome = admission.thenCompose(granted -> dispatch(granted, where));
        outcome.whenComplete((value, failure) -> abandon(failure));
        return outcome;
    }

    private CompletableFuture<R> dispatch(Permit granted, Executor where) {
        unstarted.set(granted);
        permit = granted;
        try {
            where.execute(() -> context.execute(this::run));
        } catch (Throwable refused) {
            giveUp(refused);
        }
        return result;
    }

    private void onTask(Runnable start) {
        Task.run("work of limiter '" + limiter + "'", start::run)
                .doneEvent()
                .syncAsync()
                .thenAccept(end -> {
                    if (end instanceof Outcome.Cancelled<Unit>) {
                        giveUp(new CancellationException("callAsync: the host closed before the work could start"));
                    }
                });
    }

    private void run() {
        Permit own = unstarted.getAndSet(null);
        if (own != null) {
            try {
                Arguments.notNull(work.apply(own), "work's stage")
                        .whenComplete((value, failure) -> finish(own, value, failure));
            } catch (Throwable failure) {
                finish(own, null, failure);
            }
        }
    }

    private void giveUp(Throwable failure) {
        Permit own = unstarted.getAndSet(null);
        if (own != null) {
            finish(own, null, failure);
        }
    }

    /** Is called as the caller's future completes, which it may have done from outside. */
    private void abandon(@Nullable Throwable why) {
        Permit own = permit;
        if (own != null && !result.isDone()) {
            giveUp(new CancellationException("callAsync was cancelled before its work could start"));
            if (why != null && Exit.after(why) == Exit.DROPPED) {
                own.dropped();
            }
            own.stop();
        }
    }

    @SuppressWarnings("NullAway") // The value is the stage's own unless there is a failure.
    private void finish(Permit own, @Nullable R value, @Nullable Throwable failure) {
        if (failure == null) {
            own.close();
            result.complete(value);
            return;
        }
        own.leave(Exit.after(failure));
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        result.completeExceptionally(
                own.isEvicted() && cause instanceof Exception
                        ? new LimitExceededException(limiter, Reason.EVICTED, cause)
                        : cause);
    }
}
