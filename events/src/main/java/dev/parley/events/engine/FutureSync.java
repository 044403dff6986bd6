package dev.parley.events.engine;

import dev.parley.events.Event;
import dev.parley.handler.internal.Checks;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An async sync that ends in a future.
 *
 * <p>Invariant: from the commit until the value has been handed to the future's dependents, nothing from outside
 * completes that future or one derived from it. Such attempts are put off, and by then they usually find it done.
 *
 * @param <T> what the event yields
 */
public final class FutureSync<T> extends AsyncSync {
    private final Withdrawing<T> future = new Withdrawing<>(this);

    /** The attempts put off; null once the sync is over. Guarded by the monitor. */
    private @Nullable List<BooleanSupplier> putOff = List.of();

    private FutureSync(@Nullable Executor executor) {
        super(executor);
    }

    /** Starts a sync. */
    public static <T> CompletableFuture<T> start(Event<T> event, @Nullable Executor executor) {
        FutureSync<T> sync = new FutureSync<>(executor);
        sync.start(event);
        return sync.future;
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway"}) // An event's type says what its sync yields.
    protected void succeeded(@Nullable Object value) {
        future.succeed((T) value);
        end();
    }

    @Override
    protected void failed(Throwable failure) {
        future.fail(failure);
        end();
    }

    @Override
    protected void withdrawn() {
        end();
        future.fail(
                new CancellationException("The sync was withdrawn, because a future derived from it was completed"));
    }

    private void end() {
        List<BooleanSupplier> attempts;
        synchronized (this) {
            attempts = putOff;
            putOff = null;
        }
        if (attempts != null) {
            attempts.forEach(BooleanSupplier::getAsBoolean);
        }
    }

    private boolean fromOutside(BooleanSupplier completion) {
        Attempt attempt = new Attempt(completion);
        boolean over;
        synchronized (this) {
            over = putOff == null;
            if (putOff != null) {
                putOff = putOff.isEmpty() ? new ArrayList<>() : putOff;
                putOff.add(attempt);
            }
        }
        return (over || withdraw()) && attempt.getAsBoolean();
    }

    /** A completion that both its caller and the sync's last turn may run, and that remembers if it worked. */
    private static final class Attempt implements BooleanSupplier {
        private final BooleanSupplier completion;
        private volatile boolean worked;

        Attempt(BooleanSupplier completion) {
            this.completion = completion;
        }

        @Override
        public boolean getAsBoolean() {
            if (completion.getAsBoolean()) {
                worked = true;
            }
            return worked;
        }
    }

    /** The sync's future, or one derived from it. */
    private static final class Withdrawing<U> extends CompletableFuture<U> {
        private final FutureSync<?> sync;

        Withdrawing(FutureSync<?> sync) {
            this.sync = sync;
        }

        @Override
        public <V> CompletableFuture<V> newIncompleteFuture() {
            return new Withdrawing<>(sync);
        }

        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            return isCancelled() || sync.fromOutside(() -> super.cancel(mayInterruptIfRunning));
        }

        @Override
        public boolean complete(U value) {
            return !isDone() && sync.fromOutside(() -> super.complete(value));
        }

        @Override
        public boolean completeExceptionally(Throwable failure) {
            Checks.notNull(failure, "completeExceptionally", "exception");
            return !isDone() && sync.fromOutside(() -> super.completeExceptionally(failure));
        }

        @Override
        public CompletableFuture<U> completeAsync(Supplier<? extends U> supplier, Executor executor) {
            executor.execute(() -> {
                try {
                    complete(supplier.get());
                } catch (Throwable failure) {
                    completeExceptionally(new CompletionException(failure));
                }
            });
            return this;
        }

        void succeed(U value) {
            super.complete(value);
        }

        void fail(Throwable failure) {
            super.completeExceptionally(failure);
        }
    }
}
