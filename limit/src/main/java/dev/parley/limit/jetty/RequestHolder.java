package dev.parley.limit.jetty;

import dev.parley.limit.Permit;
import dev.parley.limit.serving.Holder;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** An admitted Jetty request. Only one that may be evicted pays for a guard on its response. */
final class RequestHolder extends Holder {
    private final Arrival arrival;
    private final @Nullable GuardedResponse guard;

    /** Whether the next handler took on the callback. Written by the serving thread before its stretch ends. */
    private boolean accepted;

    /** Whether the request was stopped in its stretch. Confined to the serving thread. */
    private boolean ended;

    RequestHolder(Arrival arrival, Permit permit) {
        super(arrival.limiter, permit);
        this.arrival = arrival;
        this.guard = isEvictable() ? new GuardedResponse(arrival, this) : null;
    }

    /** Returns as a handler does. */
    boolean serve(Handler next, Request request) throws Exception {
        Response response = guard == null ? arrival.response : guard;
        run(() -> {
            Request.addCompletionListener(request, failure -> completed());
            accepted = next.handle(request, response, callback());
        });
        return accepted || ended;
    }

    @Override
    protected boolean continues(boolean threw) {
        return accepted;
    }

    @Override
    protected void end(Exit exit, @Nullable Exception failure) {
        if (exit != Exit.ASYNCHRONOUS) {
            ended = true;
        }
        if (accepted) {
            keepPlace();
        }
        try {
            if (guard != null) {
                guard.evict(accepted);
            } else if (!accepted) {
                arrival.callback.failed(arrival.disconnection());
            }
        } finally {
            complete();
        }
    }

    /** Without a guard, only the handler's callback completes a request that it has accepted. */
    private void completed() {
        complete();
        if (guard == null) {
            letGo();
        }
    }

    private Callback callback() {
        return guard == null ? arrival.callback : guard;
    }
}
