package dev.parley.limit.jetty;

import dev.parley.limit.LimitExceededException.Reason;
import dev.parley.limit.serving.Holder;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpHeaderValue;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * The response and callback as a handler that may be evicted sees them.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>The response is the handler's once it has begun, and otherwise becomes the eviction's. Never both.
 *   <li>Jetty reuses a response's parts when its callback succeeds. So after a refusal that happens only once the
 *       handler has let go too.
 * </ul>
 */
final class GuardedResponse extends Response.Wrapper implements Callback {
    private final Arrival arrival;
    private final Holder holder;
    private final CompletableFuture<@Nullable Void> handlerDone = new CompletableFuture<>();

    // All guarded by the monitor.
    private boolean begun;
    private boolean passedOn;
    private boolean evicted;

    GuardedResponse(Arrival arrival, Holder holder) {
        super(arrival.request, arrival.response);
        this.arrival = arrival;
        this.holder = holder;
    }

    /** Tells the handler, if it has the callback, and then answers in its place or cuts its response off. */
    @SuppressWarnings("FutureReturnValueIgnored") // Failures go to the callback.
    void evict(boolean handlerHasCallback) {
        boolean cutOff;
        synchronized (this) {
            if (passedOn) {
                return;
            }
            evicted = true;
            cutOff = begun || arrival.disconnection() != null;
        }
        boolean handlerBusy = handlerHasCallback && !handlerDone.isDone();
        if (handlerBusy) {
            arrival.request.fail(evictedFailure());
        } else {
            handlerDone.complete(null);
        }
        if (cutOff) {
            arrival.callback.failed(evictedFailure());
            return;
        }
        try {
            refuse(handlerBusy);
        } catch (RuntimeException failure) {
            arrival.callback.failed(failure);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Completing a callback does not throw.
    private void refuse(boolean handlerBusy) {
        Response response = arrival.response;
        response.reset();
        if (handlerBusy && arrival.request.getConnectionMetaData().getHttpVersion() == HttpVersion.HTTP_1_1) {
            // The client's next request would otherwise queue behind a handler that may never let go.
            response.getHeaders().put(HttpHeader.CONNECTION, HttpHeaderValue.CLOSE);
        }
        Callback sent = Callback.from(() -> handlerDone.thenRun(arrival.callback::succeeded), arrival.callback::failed);
        arrival.refusal.send(arrival.request, response, sent, Reason.EVICTED);
    }

    @Override
    public void write(boolean last, @Nullable ByteBuffer content, Callback callback) {
        if (begin()) {
            super.write(last, content, callback);
        } else {
            callback.failed(evictedFailure());
        }
    }

    @Override
    public synchronized void setStatus(int status) {
        if (!evicted) {
            super.setStatus(status);
        }
    }

    @Override
    public synchronized HttpFields.Mutable getHeaders() {
        return evicted ? HttpFields.build() : super.getHeaders();
    }

    @Override
    public synchronized void reset() {
        if (!evicted) {
            super.reset();
        }
    }

    @Override
    public void succeeded() {
        if (passOn(true)) {
            arrival.callback.succeeded();
        }
    }

    @Override
    public void failed(Throwable failure) {
        if (passOn(false)) {
            arrival.callback.failed(failure);
        }
    }

    @Override
    public InvocationType getInvocationType() {
        return arrival.callback.getInvocationType();
    }

    private synchronized boolean begin() {
        if (holder.isStopped()) {
            return false;
        }
        begun = true;
        return true;
    }

    /** Tells whether the handler's outcome is the request's. An evicted one's is only if it had written everything. */
    private boolean passOn(boolean success) {
        holder.letGo();
        synchronized (this) {
            if (!evicted && (!holder.isStopped() || (success && hasLastWrite()))) {
                passedOn = true;
                return true;
            }
        }
        handlerDone.complete(null);
        return false;
    }

    private static EofException evictedFailure() {
        return new EofException("The request was evicted by its limiter; stop working on it");
    }
}
