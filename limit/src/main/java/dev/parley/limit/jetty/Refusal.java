package dev.parley.limit.jetty;

import dev.parley.limit.LimitExceededException.Reason;
import dev.parley.limit.serving.Unavailable;
import java.time.Duration;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Answers a request that was refused or evicted. */
@FunctionalInterface
public interface Refusal {
    /**
     * Sends the answer, without blocking.
     *
     * @param request the request
     * @param response a response that is not committed
     * @param callback to be completed when the answer has been sent
     * @param reason why the request is turned away
     */
    void send(Request request, Response response, Callback callback, Reason reason);

    /**
     * Makes the usual answer: a 503 with {@code Retry-After} and one line of text.
     *
     * @param delay when the client should come back; it is rounded up to whole seconds
     * @return the refusal
     */
    static Refusal retryAfter(Duration delay) {
        String seconds = Unavailable.seconds(delay);
        return (request, response, callback, reason) -> {
            // If some of the body is still to come, this has the answer close the connection.
            request.consumeAvailable();
            response.setStatus(Unavailable.STATUS);
            response.getHeaders().put(Unavailable.RETRY_AFTER, seconds);
            response.getHeaders().put(HttpHeader.CONTENT_TYPE, Unavailable.CONTENT_TYPE);
            Content.Sink.write(response, true, Unavailable.TEXT, callback);
        };
    }
}
