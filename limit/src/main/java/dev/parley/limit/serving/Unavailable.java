package dev.parley.limit.serving;

import java.time.Duration;
import java.util.Objects;

/** The answer that a refused or evicted request gets by default. */
public final class Unavailable {
    /** Service Unavailable. */
    public static final int STATUS = 503;

    /** The header that says when to come back. */
    public static final String RETRY_AFTER = "Retry-After";

    /** When to come back, unless set otherwise. */
    public static final Duration DEFAULT_DELAY = Duration.ofSeconds(1);

    /** The body, where the server has no error pages to use. */
    public static final String TEXT = "The server is busy. Try again shortly.\n";

    /** The type of that body. */
    public static final String CONTENT_TYPE = "text/plain; charset=utf-8";

    private Unavailable() {}

    /** Gives the header's value: whole seconds, rounded up. */
    public static String seconds(Duration delay) {
        if (Objects.requireNonNull(delay, "retryAfter: the delay is null").isNegative()) {
            throw new IllegalArgumentException("retryAfter: the delay is " + delay + "; it must be zero or more");
        }
        return Long.toUnsignedString(delay.getSeconds() + (delay.getNano() > 0 ? 1 : 0));
    }
}
