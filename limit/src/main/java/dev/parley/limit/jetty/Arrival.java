package dev.parley.limit.jetty;

import dev.parley.handler.ContextHook;
import dev.parley.limit.LimitExceededException;
import dev.parley.limit.Limiter;
import dev.parley.limit.Permit;
import dev.parley.limit.serving.Permits;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * One request, from its arrival until it is refused or handed to the next handler.
 *
 * <p>Invariant: a failure writes {@code disconnection} and then reads {@code holder}; an admission does the reverse. So
 * one of them stops a request whose client leaves just as it is admitted.
 */
final class Arrival {
    final Limiter limiter;
    final Refusal refusal;
    final Request request;
    final Response response;
    final Callback callback;

    private final Handler next;
    private final CompletableFuture<Permit> admission;

    /** Set once, by Jetty's failure listener. */
    private volatile @Nullable Throwable disconnection;

    /** Set once, on admission. */
    private volatile @Nullable RequestHolder holder;

    Arrival(Limiter limiter, Refusal refusal, Handler next, Request request, Response response, Callback callback) {
        this.limiter = limiter;
        this.refusal = refusal;
        this.next = next;
        this.request = request;
        this.response = response;
        this.callback = callback;
        this.admission = limiter.mayLeaveUnseen().acquireAsync();
    }

    /** Serves the request now if its admission is decided, and otherwise when it is. Returns as a handler does. */
    @SuppressWarnings("FutureReturnValueIgnored") // Failures go to the callback.
    boolean handle() throws Exception {
        if (admission.isDone()) {
            request.addFailureListener(this::failed);
            return serve(request);
        }
        Request patient = new Patient();
        request.addFailureListener(this::failed);
        Executor context = ContextHook.capture();
        admission.whenComplete((permit, failure) -> resume(patient, context));
        return true;
    }

    /** Gives Jetty's report that the client has gone, if there has been one. */
    @Nullable
    Throwable disconnection() {
        return disconnection;
    }

    private boolean serve(Request served) throws Exception {
        RequestHolder admitted;
        try {
            admitted = new RequestHolder(this, Permits.outcome(admission));
        } catch (LimitExceededException refused) {
            refusal.send(request, response, callback, refused.reason());
            return true;
        }
        holder = admitted;
        if (disconnection != null) {
            admitted.stop();
        }
        return admitted.serve(next, served);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The admission is done, and closing a permit does not throw.
    private void resume(Request served, Executor context) {
        try {
            request.getContext().execute(() -> context.execute(() -> serveResumed(served)));
        } catch (RejectedExecutionException overloaded) {
            admission.thenAccept(Permit::close);
            callback.failed(overloaded);
        }
    }

    private void serveResumed(Request served) {
        try {
            if (admission.isCancelled()) {
                callback.failed(disconnection);
            } else if (!serve(served)) {
                Response.writeError(request, response, callback, HttpStatus.NOT_FOUND_404);
            }
        } catch (Throwable failure) {
            callback.failed(failure);
        }
    }

    /** An idle timeout comes here too, but a slow handler may outlast one and still answer. */
    private void failed(Throwable failure) {
        RequestHolder admitted = holder;
        if (admitted != null && (admitted.isStopped() || !(failure instanceof IOException))) {
            return;
        }
        disconnection = failure;
        admission.cancel(false);
        admitted = holder;
        if (admitted != null) {
            admitted.stop();
        }
    }

    /** A request that is not idle while it waits, and afterwards times out as it would without the limiter. */
    private final class Patient extends Request.Wrapper {
        /** Set once, by the next handler. */
        private volatile boolean handlerDecides;

        Patient() {
            super(request);
            request.addIdleTimeoutListener(timeout -> holder != null && !handlerDecides);
        }

        @Override
        public void addIdleTimeoutListener(Predicate<TimeoutException> listener) {
            handlerDecides = true;
            super.addIdleTimeoutListener(listener);
        }
    }
}
