package dev.parley.examples.http;

import dev.parley.limit.Limiter;
import dev.parley.limit.OverLimit;
import java.time.Duration;

/** The two settings that the manual recommends. */
final class Policies {
    private Policies() {}

    static Limiter usual() {
        return Limiter.builder(8).maxWait(Duration.ofMillis(250)).build();
    }

    static Limiter forRequestsThatHang() {
        return Limiter.builder(8)
                .overLimit(OverLimit.KILL_OLD)
                .protectFor(Duration.ofMillis(200))
                .maxWait(Duration.ofMillis(250))
                .build();
    }
}
