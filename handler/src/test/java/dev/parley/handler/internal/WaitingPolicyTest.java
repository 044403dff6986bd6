package dev.parley.handler.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class WaitingPolicyTest {
    @Test
    void backingOffSleepsEvenInAnInterruptedThread() {
        Thread.currentThread().interrupt();
        long start = System.nanoTime();
        for (int i = 0; i < 200; i++) {
            WaitingPolicy.backOff(1000);
        }
        Duration slept = Duration.ofNanos(System.nanoTime() - start);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(slept).isGreaterThanOrEqualTo(Duration.ofMillis(5));
    }

    @Test
    void aThreadWhoseWaitsAreLongSoonStopsLingering() {
        WaitingPolicy policy = new WaitingPolicy(Thread.currentThread());
        AtomicInteger lingered = new AtomicInteger();
        for (int wait = 0; wait < 1000; wait++) {
            AtomicInteger looks = new AtomicInteger();
            assertThat(policy.linger(() -> looks.incrementAndGet() < 0, 1)).isFalse();
            lingered.addAndGet(Integer.signum(looks.get()));
        }
        assertThat(lingered).hasValueBetween(2, 30);
    }

    @Test
    void aThreadWhoseWaitsBecomeShortLingersAgain() {
        WaitingPolicy policy = new WaitingPolicy(Thread.currentThread());
        for (int wait = 0; wait < 1000; wait++) {
            policy.linger(() -> false, 1);
        }
        int sleeps = 0;
        while (sleeps < 1000 && !policy.linger(() -> true, 1)) {
            sleeps++;
        }
        assertThat(sleeps).isLessThan(256);
    }
}
