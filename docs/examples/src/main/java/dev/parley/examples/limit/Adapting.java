package dev.parley.examples.limit;

import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.task.Task;
import dev.parley.handler.host.TestHost;
import dev.parley.limit.Limiter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Sends four times what twenty workers can do through a limiter with no settings. On virtual time. */
@SuppressWarnings("FutureReturnValueIgnored") // Only the limit is of interest.
public final class Adapting {
    private static final int WORKERS = 20;

    private Adapting() {}

    public static void main(String[] args) {
        TestHost.run(1, () -> {
            try (Limiter limiter = Limiter.adaptive()) {
                for (int i = 0; i < 4_000; i++) {
                    limiter.callAsync(() -> serve(limiter.stats().active()));
                    Task.sleep(Duration.ofSeconds(1).dividedBy(4 * WORKERS));
                }
                System.out.println("limit " + limiter.stats().limit() + " for " + WORKERS + " workers");
            }
        });
    }

    /** Takes a second, or longer in a crowd. */
    private static CompletableFuture<Unit> serve(int crowd) {
        return Event.timeout(Duration.ofSeconds(Math.max(crowd, WORKERS)).dividedBy(WORKERS))
                .syncAsync();
    }
}
