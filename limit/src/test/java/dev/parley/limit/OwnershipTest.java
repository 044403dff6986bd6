package dev.parley.limit;

import static dev.parley.limit.OverLimit.BLOCK;
import static dev.parley.limit.Scenes.limit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.handler.Environment;
import dev.parley.handler.Suspension;
import dev.parley.handler.host.FrameHost;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Who answers for a permit, and what watching its holder costs. */
class OwnershipTest {
    @OnBoth
    void aWrapThatThrowsStillOwnsThePermitThatItWasHanded(Placement placement) {
        placement.explore(limit(1, BLOCK), limiter -> {
            List<Permit> handed = new ArrayList<>();
            RuntimeException failure = new IllegalArgumentException("from the wrap");
            assertThatThrownBy(limiter.acquireEvent().onCommit(permit -> {
                        handed.add(permit);
                        throw failure;
                    })::sync)
                    .isSameAs(failure);
            Scenes.settle();
            assertThat(limiter.tryAcquire()).isEmpty();
            handed.getFirst().close();
            Scenes.assertCapacity(limiter, 1);
        });
    }

    @Test
    void watchingHoldersStartsNeitherATaskNorAThreadForEach() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        try (FrameHost host = FrameHost.open();
                Limiter limiter = Limiter.builder(1_000).reclaimOnThreadEnd().build()) {
            long before = threads.getTotalStartedThreadCount();
            List<Permit> held = Stream.generate(() -> limiter.tryAcquire().get())
                    .limit(1_000)
                    .toList();
            assertThat(host.tasks()).isZero();
            assertThat(threads.getTotalStartedThreadCount() - before).isLessThan(100);
            held.forEach(Permit::close);
        }
    }

    /** The sweeps and this test's timer share one thread, which takes them in order however late it is. */
    @Test
    void aRealThreadsPlaceIsBackWithinAFifthOfASecondOfItsEnd() throws Exception {
        Environment clock = Suspension.environment();
        CompletableFuture<Stats> then = new CompletableFuture<>();
        try (Limiter limiter = Limiter.builder(1).reclaimOnThreadEnd().build()) {
            Thread.ofPlatform().start(limiter::tryAcquire).join();
            long fifth = Duration.ofMillis(200).toNanos();
            clock.schedule(0, () -> clock.schedule(fifth, () -> then.complete(limiter.stats())));
            assertThat(Counts.of(then.get())).isEqualTo(new Counts(1, 0, 0, 1, 0, 0, 1));
        }
    }
}
