package dev.parley.events.internal.future;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.handler.CannotSuspendException;
import dev.parley.handler.Suspension;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The future of an async sync, or one derived from it. The JDK has no hook that says what a stage waits for, so every
 * way to derive one is here, to tell its {@link Origin}. The JDK's stages complete one another through internal
 * methods; the public ones, which its timeouts use too, count as the outside.
 *
 * @param <T> the value
 */
@SuppressWarnings({"FutureReturnValueIgnored", "NullAway"
}) // Those stages only pass a completion on, which may be null.
final class SyncFuture<T> extends CompletableFuture<T> {
    /** Written before the future is handed out, and cleared once it is done. */
    volatile @Nullable Origin origin;

    /** Gives a sync's future its result. */
    void settle(T value, @Nullable Throwable failure) {
        if (failure == null) {
            super.complete(value);
        } else {
            super.completeExceptionally(failure);
        }
        forgetOrigin();
    }

    private void forgetOrigin() {
        Origin old = origin;
        origin = null;
        if (old != null) {
            old.changed();
        }
    }

    private void whenDone(Runnable action) {
        super.handle((value, failure) -> {
            action.run();
            return true;
        });
    }

    private boolean fromOutside(BooleanSupplier completion) {
        AtomicBoolean worked = new AtomicBoolean();
        Origin.completeSafely(this, () -> worked.compareAndSet(false, completion.getAsBoolean()));
        return worked.get();
    }

    private <U> SyncFuture<U> stage(Function<Origin, CompletableFuture<U>> derive) {
        Origin from = new Origin(this);
        SyncFuture<U> derived = (SyncFuture<U>) derive.apply(from);
        if (!derived.isDone()) {
            derived.origin = from;
            derived.whenDone(derived::forgetOrigin);
        }
        return derived;
    }

    /** Gives the first to complete of this and another, which counts as the outside. */
    private <U> CompletableFuture<T> either(CompletionStage<U> other, Function<? super U, ? extends T> convert) {
        notNull(other, "applyToEither", "other stage");
        SyncFuture<T> first = (SyncFuture<T>) copy();
        // The JDK's own either takes its dependent off the side that loses.
        CompletableFuture<U> over = new CompletableFuture<>();
        first.whenDone(() -> over.complete(null));
        over.applyToEither(other, convert::apply)
                .handle((value, failure) ->
                        failure == null ? first.complete(value) : first.completeExceptionally(failure));
        return first;
    }

    /** The turn that would complete this future may be queued behind the caller's. */
    private void refuseToBlockTurn(String operation) {
        if (!isDone() && Suspension.threadless()) {
            throw new CannotSuspendException(
                    operation + " on the future of an async sync",
                    "this code runs for an async sync or inline manager, on a borrowed thread");
        }
    }

    @Override
    public T join() {
        refuseToBlockTurn("join");
        return super.join();
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        refuseToBlockTurn("get");
        return super.get();
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        refuseToBlockTurn("get");
        return super.get(timeout, unit);
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        return fromOutside(() -> super.cancel(mayInterruptIfRunning)) || isCancelled();
    }

    @Override
    public boolean complete(T value) {
        return fromOutside(() -> super.complete(value));
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        notNull(failure, "completeExceptionally", "exception");
        return fromOutside(() -> super.completeExceptionally(failure));
    }

    @Override
    public CompletableFuture<T> completeAsync(Supplier<? extends T> supplier, Executor executor) {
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
    public void obtrudeValue(T value) {
        if (!complete(value)) {
            super.obtrudeValue(value);
        }
    }

    @Override
    public void obtrudeException(Throwable failure) {
        if (!completeExceptionally(failure)) {
            super.obtrudeException(failure);
        }
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
        return new SyncFuture<>();
    }

    @Override
    public CompletableFuture<T> copy() {
        return stage(from -> super.copy());
    }

    @Override
    public <U> CompletableFuture<U> thenApply(Function<? super T, ? extends U> fn) {
        return stage(from -> super.thenApply(fn));
    }

    @Override
    public <U> CompletableFuture<U> thenApplyAsync(Function<? super T, ? extends U> fn) {
        return stage(from -> super.thenApplyAsync(fn));
    }

    @Override
    public <U> CompletableFuture<U> thenApplyAsync(Function<? super T, ? extends U> fn, Executor executor) {
        return stage(from -> super.thenApplyAsync(fn, from.on(executor)));
    }

    @Override
    public CompletableFuture<Void> thenAccept(Consumer<? super T> action) {
        return stage(from -> super.thenAccept(action));
    }

    @Override
    public CompletableFuture<Void> thenAcceptAsync(Consumer<? super T> action) {
        return stage(from -> super.thenAcceptAsync(action));
    }

    @Override
    public CompletableFuture<Void> thenAcceptAsync(Consumer<? super T> action, Executor executor) {
        return stage(from -> super.thenAcceptAsync(action, from.on(executor)));
    }

    @Override
    public CompletableFuture<Void> thenRun(Runnable action) {
        return stage(from -> super.thenRun(action));
    }

    @Override
    public CompletableFuture<Void> thenRunAsync(Runnable action) {
        return stage(from -> super.thenRunAsync(action));
    }

    @Override
    public CompletableFuture<Void> thenRunAsync(Runnable action, Executor executor) {
        return stage(from -> super.thenRunAsync(action, from.on(executor)));
    }

    @Override
    public <U> CompletableFuture<U> handle(BiFunction<? super T, Throwable, ? extends U> fn) {
        return stage(from -> super.handle(fn));
    }

    @Override
    public <U> CompletableFuture<U> handleAsync(BiFunction<? super T, Throwable, ? extends U> fn) {
        return stage(from -> super.handleAsync(fn));
    }

    @Override
    public <U> CompletableFuture<U> handleAsync(BiFunction<? super T, Throwable, ? extends U> fn, Executor executor) {
        return stage(from -> super.handleAsync(fn, from.on(executor)));
    }

    @Override
    public CompletableFuture<T> whenComplete(BiConsumer<? super T, ? super Throwable> action) {
        return stage(from -> super.whenComplete(action));
    }

    @Override
    public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> action) {
        return stage(from -> super.whenCompleteAsync(action));
    }

    @Override
    public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> action, Executor executor) {
        return stage(from -> super.whenCompleteAsync(action, from.on(executor)));
    }

    @Override
    public CompletableFuture<T> exceptionally(Function<Throwable, ? extends T> fn) {
        return stage(from -> super.exceptionally(fn));
    }

    @Override
    public CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> fn) {
        return stage(from -> super.exceptionallyAsync(fn));
    }

    @Override
    public CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> fn, Executor executor) {
        return stage(from -> super.exceptionallyAsync(fn, from.on(executor)));
    }

    @Override
    public <U> CompletableFuture<U> thenCompose(Function<? super T, ? extends CompletionStage<U>> fn) {
        return stage(from -> super.thenCompose(from.then(fn)));
    }

    @Override
    public <U> CompletableFuture<U> thenComposeAsync(Function<? super T, ? extends CompletionStage<U>> fn) {
        return stage(from -> super.thenComposeAsync(from.then(fn)));
    }

    @Override
    public <U> CompletableFuture<U> thenComposeAsync(
            Function<? super T, ? extends CompletionStage<U>> fn, Executor executor) {
        return stage(from -> super.thenComposeAsync(from.then(fn), from.on(executor)));
    }

    @Override
    public CompletableFuture<T> exceptionallyCompose(Function<Throwable, ? extends CompletionStage<T>> fn) {
        return stage(from -> super.exceptionallyCompose(from.then(fn)));
    }

    @Override
    public CompletableFuture<T> exceptionallyComposeAsync(Function<Throwable, ? extends CompletionStage<T>> fn) {
        return stage(from -> super.exceptionallyComposeAsync(from.then(fn)));
    }

    @Override
    public CompletableFuture<T> exceptionallyComposeAsync(
            Function<Throwable, ? extends CompletionStage<T>> fn, Executor executor) {
        return stage(from -> super.exceptionallyComposeAsync(from.then(fn), from.on(executor)));
    }

    @Override
    public <U, V> CompletableFuture<V> thenCombine(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> fn) {
        return stage(from -> super.thenCombine(from.and(other), fn));
    }

    @Override
    public <U, V> CompletableFuture<V> thenCombineAsync(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> fn) {
        return stage(from -> super.thenCombineAsync(from.and(other), fn));
    }

    @Override
    public <U, V> CompletableFuture<V> thenCombineAsync(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> fn, Executor executor) {
        return stage(from -> super.thenCombineAsync(from.and(other), fn, from.on(executor)));
    }

    @Override
    public <U> CompletableFuture<Void> thenAcceptBoth(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
        return stage(from -> super.thenAcceptBoth(from.and(other), action));
    }

    @Override
    public <U> CompletableFuture<Void> thenAcceptBothAsync(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
        return stage(from -> super.thenAcceptBothAsync(from.and(other), action));
    }

    @Override
    public <U> CompletableFuture<Void> thenAcceptBothAsync(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action, Executor executor) {
        return stage(from -> super.thenAcceptBothAsync(from.and(other), action, from.on(executor)));
    }

    @Override
    public CompletableFuture<Void> runAfterBoth(CompletionStage<?> other, Runnable action) {
        return stage(from -> super.runAfterBoth(from.and(other), action));
    }

    @Override
    public CompletableFuture<Void> runAfterBothAsync(CompletionStage<?> other, Runnable action) {
        return stage(from -> super.runAfterBothAsync(from.and(other), action));
    }

    @Override
    public CompletableFuture<Void> runAfterBothAsync(CompletionStage<?> other, Runnable action, Executor executor) {
        return stage(from -> super.runAfterBothAsync(from.and(other), action, from.on(executor)));
    }

    @Override
    public <U> CompletableFuture<U> applyToEither(CompletionStage<? extends T> other, Function<? super T, U> fn) {
        return either(other, value -> value).thenApply(fn);
    }

    @Override
    public <U> CompletableFuture<U> applyToEitherAsync(CompletionStage<? extends T> other, Function<? super T, U> fn) {
        return either(other, value -> value).thenApplyAsync(fn);
    }

    @Override
    public <U> CompletableFuture<U> applyToEitherAsync(
            CompletionStage<? extends T> other, Function<? super T, U> fn, Executor executor) {
        return either(other, value -> value).thenApplyAsync(fn, executor);
    }

    @Override
    public CompletableFuture<Void> acceptEither(CompletionStage<? extends T> other, Consumer<? super T> action) {
        return either(other, value -> value).thenAccept(action);
    }

    @Override
    public CompletableFuture<Void> acceptEitherAsync(CompletionStage<? extends T> other, Consumer<? super T> action) {
        return either(other, value -> value).thenAcceptAsync(action);
    }

    @Override
    public CompletableFuture<Void> acceptEitherAsync(
            CompletionStage<? extends T> other, Consumer<? super T> action, Executor executor) {
        return either(other, value -> value).thenAcceptAsync(action, executor);
    }

    @Override
    public CompletableFuture<Void> runAfterEither(CompletionStage<?> other, Runnable action) {
        return either(other, value -> null).thenRun(action);
    }

    @Override
    public CompletableFuture<Void> runAfterEitherAsync(CompletionStage<?> other, Runnable action) {
        return either(other, value -> null).thenRunAsync(action);
    }

    @Override
    public CompletableFuture<Void> runAfterEitherAsync(CompletionStage<?> other, Runnable action, Executor executor) {
        return either(other, value -> null).thenRunAsync(action, executor);
    }
}
