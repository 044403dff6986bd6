package dev.parley.events.internal.future;

import dev.parley.events.Event;
import dev.parley.events.internal.commit.AsyncSync;
import dev.parley.handler.internal.wait.CapturedContext;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * An async sync that ends in a future.
 *
 * @param <T> what the event yields
 */
@SuppressWarnings("NullAway") // A future's value may be null, and is ignored beside a failure.
public final class FutureSync<T> extends AsyncSync {
    private final SyncFuture<T> future = new SyncFuture<>();
    private final Origin origin;

    private FutureSync(Origin origin, @Nullable Executor executor) {
        super(CapturedContext.ofCaller(), executor == null ? null : origin.on(executor));
        this.origin = origin;
        origin.sync = this;
        future.origin = origin;
    }

    /** Starts a sync. */
    public static <T> CompletableFuture<T> start(Event<T> event, @Nullable Executor executor) {
        FutureSync<T> sync = new FutureSync<>(new Origin(null), executor);
        sync.start(event);
        return sync.future;
    }

    @Override
    @SuppressWarnings("unchecked") // An event's type says what its sync yields.
    protected void succeeded(@Nullable Object value) {
        future.settle((T) value, null);
    }

    @Override
    protected void failed(Throwable failure) {
        future.settle(null, failure);
    }

    @Override
    protected void withdrawn() {
        // First the completions that asked for this, which the failure below would overtake.
        origin.sync = null;
        origin.changed();
        future.settle(
                null,
                future.isDone()
                        ? null
                        : new CancellationException(
                                "The sync was withdrawn, because a future derived from it was completed"));
    }
}
