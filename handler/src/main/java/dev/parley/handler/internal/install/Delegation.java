package dev.parley.handler.internal.install;

import dev.parley.handler.host.Handler;
import dev.parley.handler.host.Waiting;
import dev.parley.handler.internal.wait.Checks;
import dev.parley.handler.internal.wait.ThreadRecord;
import dev.parley.handler.internal.wait.Wait;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * A driver's way to the handler that it displaced. A delegated park is a wait in its own right there, so that
 * installation accepts it, may refuse it, and cancels it on closing.
 */
public final class Delegation implements Handler {
    private final @Nullable Installation displaced = Installation.of(ThreadRecord.current());

    /** Captures the caller's innermost installation. */
    public Delegation() {}

    @Override
    public void park(Waiting waiting, Runnable cleanup) throws InterruptedException {
        Checks.notNull(cleanup, "park", "cleanup");
        Proxy proxy = new Proxy(Checks.notNull(waiting, "park", "wait"));
        waiting.onResume(proxy::resume);
        try {
            ThreadRecord.current().awaitThrough(Installation.firstLive(displaced), proxy, true, Wait.FOREVER);
        } catch (CancellationException closed) {
            cleanup.run();
            throw closed;
        }
    }

    @Override
    public boolean canPark() {
        Installation host = Installation.firstLive(displaced);
        return host == null || host.handler().canPark();
    }

    private static final class Proxy extends Wait {
        private final Waiting waiting;

        Proxy(Waiting waiting) {
            this.waiting = waiting;
        }

        @Override
        public String operation() {
            return waiting.operation();
        }

        @Override
        public boolean external() {
            return waiting.external();
        }
    }
}
