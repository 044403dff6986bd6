package dev.parley.events.internal.future;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.internal.commit.AsyncSync;
import dev.parley.handler.internal.wait.SystemEnvironment;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link SyncFuture} waits for: a sync, or else a parent future and perhaps a second one.
 *
 * <p>The JDK skips the function of a stage that is complete, so a cancel or a timeout could strand a value between two
 * stages. Here each completion from outside first looks upstream. It goes ahead if it finds a sync that it can
 * withdraw, or somebody else's future. If it finds a value on its way, it waits for a change and looks again.
 *
 * <p>Invariant: whoever changes what a look would find calls {@link #changed} afterwards, and a look that may wait
 * takes {@link #nextChange} first.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Those stages only pass a completion on.
final class Origin {
    private static final long GRACE_NANOS = 500_000_000;

    private final @Nullable SyncFuture<?> parent;

    /** The work that was last given to an executor. Running it again does nothing. */
    private volatile @Nullable Runnable handedOff;

    /** Cleared once it is withdrawn. */
    volatile @Nullable AsyncSync sync;

    /** The other half of a combination, or what a composing stage's function returned. Set once. */
    private volatile @Nullable CompletableFuture<?> second;

    /** Guarded by the monitor. */
    private @Nullable CompletableFuture<Boolean> change;

    Origin(@Nullable SyncFuture<?> parent) {
        this.parent = parent;
    }

    /** Completes the target now or later, unless a value does. */
    static void completeSafely(SyncFuture<?> target, Runnable completion) {
        // A stage may wait for itself.
        Set<SyncFuture<?>> seen = Collections.newSetFromMap(new IdentityHashMap<>(4));
        SyncFuture<?> at = target;
        while (at != null) {
            Origin origin = at.origin;
            if (target.isDone()) {
                return;
            } else if (at.isDone()) {
                seen.clear();
                at = target;
            } else if (origin == null || !seen.add(at)) {
                completion.run();
            } else {
                at = origin.look(at, completion, () -> completeSafely(target, completion));
            }
        }
    }

    /**
     * Gives an executor that sees to it that work which holds a value runs. If the user's refuses it, it runs in the
     * caller. That may also drop it unseen, so a completion waits only so long for it to begin, and then has a worker
     * run it.
     */
    Executor on(Executor executor) {
        notNull(executor, "An async stage", "executor");
        return work -> {
            AtomicReference<@Nullable Runnable> queued = new AtomicReference<>(work);
            Runnable once = () -> Optional.ofNullable(queued.getAndSet(null)).ifPresent(Runnable::run);
            handedOff = once;
            changed();
            try {
                executor.execute(once);
            } catch (Throwable refused) {
                if (parent != null && parent.isCompletedExceptionally()) {
                    throw refused;
                }
                once.run();
            }
        };
    }

    /** Notes the second future. */
    <U> CompletableFuture<U> and(CompletionStage<U> stage) {
        CompletableFuture<U> future = stage.toCompletableFuture();
        second = future;
        changed();
        return future;
    }

    /** Notes the future that a function returns. */
    <A, U> Function<A, CompletionStage<U>> then(Function<? super A, ? extends CompletionStage<U>> function) {
        notNull(function, "thenCompose", "function");
        return argument -> and(function.apply(argument));
    }

    void changed() {
        CompletableFuture<Boolean> awaited;
        synchronized (this) {
            awaited = change;
            change = null;
        }
        if (awaited != null) {
            awaited.complete(true);
        }
    }

    /** Gives the future at which to look next, or null once the completion is made or put off. */
    private @Nullable SyncFuture<?> look(SyncFuture<?> own, Runnable completion, Runnable lookAgain) {
        if (parent != null && !parent.isDone()) {
            if (second instanceof SyncFuture<?> otherHalf) {
                otherHalf.cancel(false);
            }
            return parent;
        }
        CompletableFuture<?> next = nextChange();
        CompletableFuture<?> other = second;
        AsyncSync waiting = sync;
        Runnable queued = handedOff;
        boolean awaitsOther = other != null && !other.isDone();
        if (own.isDone() || (awaitsOther && other instanceof SyncFuture<?>)) {
            return own.isDone() ? own : (SyncFuture<?>) other;
        }
        if (awaitsOther || (parent == null ? waiting == null : parent.isCompletedExceptionally())) {
            completion.run();
            return null;
        }
        next.thenRun(lookAgain);
        if (waiting != null && waiting.withdraw()) {
            completion.run();
        } else if (queued != null) {
            SystemEnvironment.INSTANCE.schedule(GRACE_NANOS, queued);
        }
        return null;
    }

    private synchronized CompletableFuture<?> nextChange() {
        change = change != null ? change : new CompletableFuture<>();
        return change;
    }
}
