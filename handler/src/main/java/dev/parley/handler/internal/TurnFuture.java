package dev.parley.handler.internal;

import dev.parley.handler.CannotSuspendException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A future that a threadless turn completes. It refuses to block another turn, behind which that one may be queued.
 *
 * @param <T> the value
 */
public class TurnFuture<T> extends CompletableFuture<T> {
    @Override
    public final T join() {
        refuseToBlockTurn("join");
        return super.join();
    }

    @Override
    public final T get() throws InterruptedException, ExecutionException {
        refuseToBlockTurn("get");
        return super.get();
    }

    @Override
    public final T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        refuseToBlockTurn("get");
        return super.get(timeout, unit);
    }

    private void refuseToBlockTurn(String operation) {
        if (!isDone() && ThreadRecord.current().threadless()) {
            throw new CannotSuspendException(
                    operation + " on the future of an async sync",
                    "this code runs for an async sync or inline manager, on a borrowed thread");
        }
    }
}
