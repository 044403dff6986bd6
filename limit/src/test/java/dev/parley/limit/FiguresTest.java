package dev.parley.limit;

import static dev.parley.limit.OverLimit.BLOCK;
import static dev.parley.limit.Scenes.SECOND;
import static dev.parley.limit.Scenes.assertRefused;
import static dev.parley.limit.Scenes.limit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.parley.events.task.Task;
import dev.parley.limit.LimitExceededException.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The figures to run a limiter by. */
class FiguresTest {
    @OnBoth
    void timesAndRefusalsAddUp(Placement placement) {
        placement.explore(limit(1, BLOCK).maxWaiting(1).maxWait(SECOND.multipliedBy(2)), limiter -> {
            Permit first = limiter.acquire();
            assertThat(limiter.tryAcquire()).isEmpty();
            assertRefused(Reason.TIMED_OUT, limiter::acquire);
            CompletableFuture<Permit> second = limiter.acquireAsync();
            assertRefused(Reason.QUEUE_FULL, limiter::acquire);
            Task.sleep(SECOND);
            first.close();
            Task.sleep(SECOND.multipliedBy(5));
            second.resultNow().close();
            limiter.resize(2);
            limiter.resize(2);
            assertThat(limiter.stats())
                    .isEqualTo(new Stats(
                            2,
                            0,
                            0,
                            2,
                            3,
                            0,
                            0,
                            0,
                            0,
                            1,
                            SECOND,
                            SECOND.multipliedBy(8),
                            Map.of(
                                    Reason.FULL,
                                    1L,
                                    Reason.TIMED_OUT,
                                    1L,
                                    Reason.QUEUE_FULL,
                                    1L,
                                    Reason.CLOSED,
                                    0L,
                                    Reason.OVERLOADED,
                                    0L,
                                    Reason.TOO_HEAVY,
                                    0L)));
        });
    }

    @Test
    void timeHeldDoesNotOverflow() {
        Duration century = Duration.ofDays(36_500);
        Placement.INLINE.explore(1, limit(10, BLOCK), limiter -> {
            List<Permit> held =
                    Stream.generate(() -> limiter.tryAcquire().get()).limit(10).toList();
            Task.sleep(century);
            held.forEach(Permit::close);
            assertThat(limiter.stats().held()).isEqualTo(century.multipliedBy(10));
        });
    }

    @Test
    void timeoutsAndRefusalsDownstreamCountAsDropsAndOtherFailuresDoNot() throws Exception {
        try (Limiter limiter = Limiter.of(1)) {
            for (Exception failure : List.of(
                    new TimeoutException(),
                    new UncheckedIOException(new SocketTimeoutException()),
                    new LimitExceededException("downstream", Reason.FULL, null),
                    new IOException(),
                    new IllegalStateException())) {
                catchThrowable(() -> limiter.call(() -> {
                    throw failure;
                }));
                limiter.callAsync(() -> CompletableFuture.failedFuture(failure));
            }
            try (Permit permit = limiter.acquire()) {
                permit.dropped();
            }
            assertThat(limiter.stats().dropped()).isEqualTo(7);
        }
    }
}
