package dev.parley.events.engine;

import static dev.parley.handler.internal.Checks.notNull;

import dev.parley.handler.internal.TurnFuture;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The future of an async sync, or one derived from it. The JDK skips the function of a stage that is complete, so a
 * cancel or a timeout could strand a value between two stages. Here each attempt to complete a future from outside
 * first looks upstream for what that future is waiting on:
 *
 * <ul>
 *   <li>A sync that can be withdrawn: it is, and the attempt goes ahead.
 *   <li>A value on its way, through wraps, an executor's queue or a stage's function: the attempt is put off until the
 *       value has moved on, and then looks again. Usually it finds the future done.
 *   <li>Somebody else's future: the attempt goes ahead.
 * </ul>
 *
 * <p>The JDK's own stages complete one another through internal methods, and its timeouts through the public ones.
 *
 * @param <T> the value
 */
@SuppressWarnings("FutureReturnValueIgnored") // Those stages only pass a completion on.
abstract class WithdrawingFuture<T> extends TurnFuture<T> {
    /** What completes this future. Written before it is handed out, and cleared once it is done. */
    private volatile @Nullable Origin origin;

    /** A sync, or a stage. */
    sealed interface Origin permits FutureSync, Stage {}

    /** Waits for its parent, and then for the second future, if it has one. */
    private record Stage(
            WithdrawingFuture<?> parent, @Nullable Second second) implements Origin {}

    /** The other future of a combining stage, or the one that a composing stage's function returns. */
    static final class Second {
        /** Is completed with null if the stage is done without it. */
        private final CompletableFuture<@Nullable CompletableFuture<?>> known = new CompletableFuture<>();

        <U> CompletableFuture<U> is(CompletionStage<U> stage) {
            CompletableFuture<U> future = stage.toCompletableFuture();
            known.complete(future);
            return future;
        }

        <A, U> Function<A, CompletionStage<U>> from(Function<? super A, ? extends CompletionStage<U>> function) {
            notNull(function, "thenCompose", "function");
            return argument -> is(function.apply(argument));
        }
    }

    /** A completion from outside. Its caller and whoever ends a delay may both run it. */
    static final class Attempt {
        private final WithdrawingFuture<?> target;
        private final BooleanSupplier completion;

        /** Set once, by whoever completed the target. */
        private volatile boolean worked;

        private Attempt(WithdrawingFuture<?> target, BooleanSupplier completion) {
            this.target = target;
            this.completion = completion;
        }

        /** Completes the target, come what may. */
        void force() {
            if (completion.getAsBoolean()) {
                worked = true;
            }
        }

        /** Completes the target now or later, unless that would strand a value. */
        void make() {
            Set<WithdrawingFuture<?>> composed = new HashSet<>();
            WithdrawingFuture<?> future = target;
            while (future != null && !target.isDone()) {
                Origin origin = future.origin;
                if (future.isDone()) {
                    composed.clear();
                    future = target;
                } else if (origin instanceof Stage stage) {
                    future = lookPast(future, stage, composed);
                } else if (origin instanceof FutureSync<?> sync) {
                    future = sync.withdrawFor(this) ? null : future;
                } else {
                    force();
                }
            }
        }

        /** Gives the future further upstream at which to look, or null once the attempt is made or put off. */
        private @Nullable WithdrawingFuture<?> lookPast(
                WithdrawingFuture<?> future, Stage stage, Set<WithdrawingFuture<?>> composed) {
            Second second = stage.second;
            boolean parentDone = stage.parent.isDone();
            boolean secondKnown = second != null && second.known.isDone();
            CompletableFuture<?> other = second != null && secondKnown ? second.known.resultNow() : null;
            if (!parentDone) {
                if (other instanceof WithdrawingFuture<?>) {
                    // The other half of a combination, which nobody would look at.
                    other.cancel(false);
                }
                return stage.parent;
            }
            if (second != null && !secondKnown) {
                second.known.thenRun(this::make);
            } else if (other != null && !other.isDone()) {
                if (other instanceof WithdrawingFuture<?> inner && composed.add(inner)) {
                    return inner;
                }
                force();
            } else if (second == null && stage.parent.isCompletedExceptionally()) {
                force();
            } else {
                future.whenDone(this::make);
            }
            return null;
        }
    }

    @Override
    public final boolean cancel(boolean mayInterruptIfRunning) {
        return fromOutside(() -> super.cancel(mayInterruptIfRunning)) || isCancelled();
    }

    @Override
    public final boolean complete(T value) {
        return fromOutside(() -> super.complete(value));
    }

    @Override
    public final boolean completeExceptionally(Throwable failure) {
        notNull(failure, "completeExceptionally", "exception");
        return fromOutside(() -> super.completeExceptionally(failure));
    }

    @Override
    public final CompletableFuture<T> completeAsync(Supplier<? extends T> supplier, Executor executor) {
        notNull(supplier, "completeAsync", "supplier");
        executor.execute(() -> {
            try {
                if (!isDone()) {
                    complete(supplier.get());
                }
            } catch (Throwable failure) {
                completeExceptionally(new CompletionException(failure));
            }
        });
        return this;
    }

    @Override
    public final void obtrudeValue(T value) {
        if (!complete(value)) {
            super.obtrudeValue(value);
        }
    }

    @Override
    public final void obtrudeException(Throwable failure) {
        if (!completeExceptionally(failure)) {
            super.obtrudeException(failure);
        }
    }

    final void awaits(FutureSync<T> sync) {
        origin = sync;
    }

    /** Gives a sync's future its result. */
    final void settle(T value, @Nullable Throwable failure) {
        if (failure == null) {
            super.complete(value);
        } else {
            super.completeExceptionally(failure);
        }
        origin = null;
    }

    final <U> CompletableFuture<U> follows(CompletableFuture<U> derived) {
        return follows(derived, null);
    }

    /** Notes that a new future waits for this one. */
    final <U> CompletableFuture<U> follows(CompletableFuture<U> derived, @Nullable Second second) {
        if (derived instanceof WithdrawingFuture<U> future && !future.isDone()) {
            future.origin = new Stage(this, second);
            future.whenDone(() -> {
                future.origin = null;
                if (second != null) {
                    second.known.complete(null);
                }
            });
        }
        return derived;
    }

    /** Gives the first to complete of this and another, which counts as the outside. */
    final CompletableFuture<T> either(CompletionStage<? extends T> other) {
        notNull(other, "applyToEither", "other stage");
        CompletableFuture<T> first = copy();
        other.handle(
                (value, failure) -> failure == null ? first.complete(value) : first.completeExceptionally(failure));
        return first;
    }

    /** Runs a function that its executor refuses in the calling thread, if it is to be given a value. */
    final Executor keeping(Executor executor) {
        notNull(executor, "An async stage", "executor");
        return function -> {
            try {
                executor.execute(function);
            } catch (RejectedExecutionException refused) {
                if (isCompletedExceptionally()) {
                    throw refused;
                }
                function.run();
            }
        };
    }

    private void whenDone(Runnable action) {
        super.handle((value, failure) -> {
            action.run();
            return true;
        });
    }

    private boolean fromOutside(BooleanSupplier completion) {
        Attempt attempt = new Attempt(this, completion);
        attempt.make();
        return attempt.worked;
    }
}
