package dev.parley.limit.servlet;

import dev.parley.limit.LimitExceededException.Reason;
import dev.parley.limit.serving.Unavailable;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;

/** Answers a request that was refused or evicted. */
@FunctionalInterface
public interface Refusal {
    /**
     * Sends the answer, before it returns.
     *
     * @param request the request
     * @param response a response that is not committed
     * @param reason why the request is turned away
     * @throws IOException if the client has gone
     */
    void send(HttpServletRequest request, HttpServletResponse response, Reason reason) throws IOException;

    /**
     * Makes the usual answer: a 503 with {@code Retry-After} and the application's error page.
     *
     * @param delay when the client should come back; it is rounded up to whole seconds
     * @return the refusal
     */
    static Refusal retryAfter(Duration delay) {
        String seconds = Unavailable.seconds(delay);
        return (request, response, reason) -> {
            response.setHeader(Unavailable.RETRY_AFTER, seconds);
            response.sendError(Unavailable.STATUS);
        };
    }
}
