package dev.parley.limit.jetty;

import static java.util.Objects.requireNonNull;

import dev.parley.limit.Limiter;
import dev.parley.limit.serving.Unavailable;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * Puts a limiter in front of a Jetty handler. A waiting request holds no thread, and an admitted one holds its place
 * until its response is complete. When Jetty reports that the client has gone, as it does for an HTTP/2 reset, a waiter
 * leaves the queue and a holder is stopped.
 *
 * <p>This handler never blocks, so it has the invocation type of the one it wraps.
 */
public final class LimitHandler extends Handler.Wrapper {
    private final Limiter limiter;
    private final Refusal refusal;

    /**
     * Makes a handler that turns requests away with a 503 and {@code Retry-After: 1}.
     *
     * @param limiter the limiter, which other routes may share; the caller closes it
     * @param handler the handler to limit, or null to set it later
     */
    public LimitHandler(Limiter limiter, @Nullable Handler handler) {
        this(limiter, Refusal.retryAfter(Unavailable.DEFAULT_DELAY), handler);
    }

    /**
     * Makes a handler with an answer of your own.
     *
     * @param limiter the limiter, which other routes may share; the caller closes it
     * @param refusal answers the requests that are refused or evicted
     * @param handler the handler to limit, or null to set it later
     */
    public LimitHandler(Limiter limiter, Refusal refusal, @Nullable Handler handler) {
        super(handler);
        this.limiter = requireNonNull(limiter, "LimitHandler: the limiter is null");
        this.refusal = requireNonNull(refusal, "LimitHandler: the refusal is null");
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        Handler next = getHandler();
        return next != null && new Arrival(limiter, refusal, next, request, response, callback).handle();
    }
}
