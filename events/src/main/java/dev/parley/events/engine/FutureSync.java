package dev.parley.events.engine;

import dev.parley.events.Event;
import dev.parley.events.engine.WithdrawingFuture.Attempt;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * An async sync that ends in a future.
 *
 * <p>Invariant: an attempt to complete that future from outside, or one derived from it, goes ahead only once the sync
 * is withdrawn. If the sync has its result instead, the attempt is made anew after the future has.
 *
 * @param <T> what the event yields
 */
@SuppressWarnings("NullAway") // A future's value may be null, and is ignored beside a failure.
public final class FutureSync<T> extends AsyncSync implements WithdrawingFuture.Origin {
    private final WithdrawingFuture<T> future = new SyncFuture<>();

    /** The attempts put off; null once the sync is over. Guarded by the monitor. */
    private @Nullable List<Attempt> putOff = List.of();

    private FutureSync(@Nullable Executor executor) {
        super(executor);
    }

    /** Starts a sync. */
    public static <T> CompletableFuture<T> start(Event<T> event, @Nullable Executor executor) {
        FutureSync<T> sync = new FutureSync<>(executor);
        sync.future.awaits(sync);
        sync.start(event);
        return sync.future;
    }

    @Override
    @SuppressWarnings("unchecked") // An event's type says what its sync yields.
    protected void succeeded(@Nullable Object value) {
        future.settle((T) value, null);
        end().forEach(Attempt::make);
    }

    @Override
    protected void failed(Throwable failure) {
        future.settle(null, failure);
        end().forEach(Attempt::make);
    }

    @Override
    protected void withdrawn() {
        end().forEach(Attempt::force);
        future.settle(
                null,
                future.isDone()
                        ? null
                        : new CancellationException(
                                "The sync was withdrawn, because a future derived from it was completed"));
    }

    /** Takes charge of an attempt. Returns false if it must look again, because the future is done. */
    boolean withdrawFor(Attempt attempt) {
        boolean over;
        synchronized (this) {
            over = putOff == null;
            if (!over) {
                putOff = putOff.isEmpty() ? new ArrayList<>() : putOff;
                putOff.add(attempt);
            }
        }
        if (over && future.isDone()) {
            return false;
        }
        if (over || withdraw()) {
            attempt.force();
        }
        return true;
    }

    private synchronized List<Attempt> end() {
        List<Attempt> attempts = putOff;
        putOff = null;
        return attempts;
    }
}
