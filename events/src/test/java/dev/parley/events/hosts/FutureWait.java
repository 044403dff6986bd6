package dev.parley.events.hosts;

import dev.parley.handler.host.Waiting;
import java.util.concurrent.CompletableFuture;

/** A wait that a test settles by completing a future. */
record FutureWait(CompletableFuture<?> future) implements Waiting {
    @Override
    public boolean ready() {
        return future.isDone();
    }

    @Override
    public void onResume(Runnable wake) {
        future.thenRun(wake);
    }

    @Override
    public String operation() {
        return "the test's wait";
    }
}
