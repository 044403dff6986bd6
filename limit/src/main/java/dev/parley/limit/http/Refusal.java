package dev.parley.limit.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.parley.limit.LimitExceededException.Reason;
import dev.parley.limit.serving.Unavailable;
import java.io.IOException;
import java.time.Duration;

/** Answers a request that was refused or evicted. */
@FunctionalInterface
public interface Refusal {
    /**
     * Sends the answer. The filter closes the exchange afterwards.
     *
     * @param exchange an exchange on which nothing has been sent
     * @param reason why the request is turned away
     * @throws IOException if the client has gone
     */
    void send(HttpExchange exchange, Reason reason) throws IOException;

    /**
     * Makes the usual answer: a 503 with {@code Retry-After} and one line of text.
     *
     * @param delay when the client should come back; it is rounded up to whole seconds
     * @return the refusal
     */
    static Refusal retryAfter(Duration delay) {
        String seconds = Unavailable.seconds(delay);
        byte[] text = Unavailable.TEXT.getBytes(UTF_8);
        return (exchange, reason) -> {
            exchange.getResponseHeaders().set(Unavailable.RETRY_AFTER, seconds);
            exchange.getResponseHeaders().set("Content-Type", Unavailable.CONTENT_TYPE);
            if (exchange.getRequestMethod().equals("HEAD")) {
                exchange.sendResponseHeaders(Unavailable.STATUS, -1);
            } else {
                exchange.sendResponseHeaders(Unavailable.STATUS, text.length);
                exchange.getResponseBody().write(text);
                // Closing the exchange first reads what is left of the request, which may be slow to come.
                exchange.getResponseBody().flush();
            }
        };
    }
}
