package dev.parley.examples.limit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.Event;
import dev.parley.limit.Limiter;
import dev.parley.limit.OverLimit;
import dev.parley.limit.Permit;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LimiterMetricsTest {
    /** Every count differs from the others, so that two meters bound the wrong way round would show. */
    @Test
    void eachMeterFollowsItsCount() throws InterruptedException {
        MeterRegistry registry = new SimpleMeterRegistry();
        try (Limiter limiter =
                Limiter.builder(2).overLimit(OverLimit.KILL_OLD).name("search").build()) {
            LimiterMetrics.bind(limiter, registry);
            for (int i = 0; i < 4; i++) {
                limiter.acquire().detach(Event.always("abandoned"));
            }
            var first = Stream.generate(limiter::acquireAsync).limit(3).toList();
            IntStream.range(0, 5).forEach(i -> limiter.tryAcquire());
            limiter.resize(0);
            IntStream.range(0, 2).forEach(i -> limiter.acquireEvent().syncAsync());

            Map<String, Double> meters = registry.getMeters().stream()
                    .filter(meter -> "search".equals(meter.getId().getTag("name")))
                    .collect(Collectors.toMap(
                            meter -> meter.getId().getName(),
                            meter -> meter.measure().iterator().next().getValue()));
            assertThat(meters)
                    .isEqualTo(Map.of(
                            "limiter.limit", 0.0,
                            "limiter.active", 2.0,
                            "limiter.waiting", 3.0,
                            "limiter.admitted", 6.0,
                            "limiter.rejected", 5.0,
                            "limiter.evicted", 1.0,
                            "limiter.reclaimed", 4.0));
            first.forEach(answer -> answer.thenAccept(Permit::close));
        }
    }
}
