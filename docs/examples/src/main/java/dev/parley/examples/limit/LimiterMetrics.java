package dev.parley.examples.limit;

import dev.parley.limit.Limiter;
import dev.parley.limit.Stats;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.function.ToDoubleFunction;

/** Shows a limiter's counts in Micrometer. */
public final class LimiterMetrics {
    private LimiterMetrics() {}

    public static void bind(Limiter limiter, MeterRegistry registry) {
        Tags tags = Tags.of("name", limiter.name());
        registry.gauge("limiter.limit", tags, limiter, read(Stats::limit));
        registry.gauge("limiter.active", tags, limiter, read(Stats::active));
        registry.gauge("limiter.waiting", tags, limiter, read(Stats::waiting));
        registry.more().counter("limiter.admitted", tags, limiter, read(Stats::admitted));
        registry.more().counter("limiter.rejected", tags, limiter, read(Stats::rejected));
        registry.more().counter("limiter.evicted", tags, limiter, read(Stats::evicted));
        registry.more().counter("limiter.reclaimed", tags, limiter, read(Stats::reclaimed));
    }

    private static ToDoubleFunction<Limiter> read(ToDoubleFunction<Stats> count) {
        return limiter -> count.applyAsDouble(limiter.stats());
    }
}
