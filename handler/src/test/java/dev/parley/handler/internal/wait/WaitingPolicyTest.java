package dev.parley.handler.internal.wait;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aThreadWhoseWaitsAreLongSoonStopsLingering(boolean virtual) {
        WaitingPolicy policy = policy(virtual);
        lingeredOf(200, policy);
        assertThat(lingeredOf(1000, policy)).isBetween(2, 30);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aThreadWhoseWaitsBecomeShortLingersAgain(boolean virtual) {
        WaitingPolicy policy = policy(virtual);
        lingeredOf(1000, policy);
        int sleeps = 0;
        while (sleeps < 1000 && !policy.linger(() -> true, 1)) {
            sleeps++;
        }
        assertThat(sleeps).isLessThanOrEqualTo(256);
    }

    @Test
    void aPlatformThreadEarnsTheRightToSpinAndThenSleep() {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1);
        WaitingPolicy policy = policy(false);
        for (int spell = 0; spell < 2; spell++) {
            assertThat(lingeredOf(1000, policy)).isLessThan(40);
            for (int wait = 0; wait < 2000; wait++) {
                policy.linger(() -> true, 1);
            }
            for (int wait = 0; wait < 100; wait++) {
                assertThat(looksOfAWaitInVain(policy, 4)).isEqualTo(64);
            }
        }
    }

    @Test
    void aYieldAfterWhichTheProbeIsReadyEndsTheWait() {
        for (int round = 0; round < 50; round++) {
            AtomicInteger looks = new AtomicInteger();
            // So dear a probe gets at most one look in the spin.
            boolean ready = policy(true).linger(() -> looks.incrementAndGet() >= 2, 1000);
            assertThat(ready).isEqualTo(looks.get() == 2);
            assertThat(looks).hasValueLessThanOrEqualTo(2);
        }
    }

    @Test
    void aSecondSpinInVainCostsTheNext() {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1);
        WaitingPolicy policy = policy(false);
        assertThat(IntStream.range(0, 4).filter(wait -> looksOfAWaitInVain(policy, 4) == 64))
                .startsWith(0, 1)
                .doesNotContain(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 50})
    void aHeadStartLastsItsLengthOrUntilThePartnerStops(int stopsAt) {
        AtomicInteger asked = new AtomicInteger();
        WaitingPolicy.Probe probe = new WaitingPolicy.Probe() {
            @Override
            public boolean isReady() {
                return true;
            }

            @Override
            public int headStart() {
                return 10;
            }

            @Override
            public boolean partnerHasStopped() {
                return asked.incrementAndGet() == stopsAt;
            }
        };
        assertThat(policy(true).spin(probe, 1)).isTrue();
        assertThat(asked).hasValue(Math.min(stopsAt, 10));
    }

    /** Makes a policy that has heard of no crowd. */
    private static WaitingPolicy policy(boolean virtual) {
        while (true) {
            WaitingPolicy earlier = new WaitingPolicy(unstarted(virtual));
            WaitingPolicy policy = new WaitingPolicy(unstarted(virtual));
            if (earlier.linger(() -> true, 1)) {
                return policy;
            }
        }
    }

    private static Thread unstarted(boolean virtual) {
        return (virtual ? Thread.ofVirtual() : Thread.ofPlatform()).unstarted(() -> {});
    }

    private static int lingeredOf(int waits, WaitingPolicy policy) {
        int lingered = 0;
        for (int wait = 0; wait < waits; wait++) {
            lingered += Integer.signum(looksOfAWaitInVain(policy, 1));
        }
        return lingered;
    }

    private static int looksOfAWaitInVain(WaitingPolicy policy, int cost) {
        AtomicInteger looks = new AtomicInteger();
        assertThat(policy.linger(() -> looks.incrementAndGet() < 0, cost)).isFalse();
        return looks.get();
    }
}
