package dev.parley.events;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.task.Task;
import dev.parley.handler.host.TestHost;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ClockEventsTest {
    @Test
    void aDeadlineSurvivesFromSyncToSync() {
        TestHost.run(1, () -> {
            Deadline deadline = Deadline.after(ofSeconds(10));
            int laps = 0;
            while (Event.select(
                    deadline.event().as(false), Event.timeout(ofSeconds(3)).as(true))) {
                laps++;
                assertThat(deadline.remaining()).isEqualTo(ofSeconds(10 - 3L * laps));
                assertThat(deadline.hasPassed()).isFalse();
            }
            assertThat(TestHost.now()).isEqualTo(ofSeconds(10));
            assertThat(deadline.hasPassed()).isTrue();
            assertThat(deadline.event().poll()).isNotEmpty();
        });
    }

    @Test
    void aNegativeDeadlineHasPassedAndAHugeOneNeverDoes() {
        TestHost.run(1, () -> {
            assertThat(Deadline.after(ofSeconds(-1)).event().poll()).isNotEmpty();
            Deadline huge = Deadline.after(ofSeconds(Long.MAX_VALUE));
            Ticker slow = Ticker.every(ofSeconds(Long.MAX_VALUE));
            Task.sleep(ofSeconds(1));
            assertThat(Event.choose(huge.event(), slow.event()).sync(Duration.ofDays(100_000)))
                    .isEmpty();
        });
    }

    @Test
    void aTickerDoesNotDrift() {
        TestHost.run(1, () -> {
            Ticker ticker = Ticker.every(ofSeconds(1));
            for (long tick = 1; tick <= 3600; tick++) {
                assertThat(ticker.event().sync()).isEqualTo(tick);
                assertThat(TestHost.now()).isEqualTo(ofSeconds(tick));
                Task.sleep(ofMillis(300));
            }
        });
    }

    @Test
    void aTickerSkipsMissedTicksAndLosesNoneToAChoice() {
        TestHost.run(1, () -> {
            Ticker ticker = Ticker.every(ofSeconds(1));
            Task.sleep(ofMillis(3500));
            assertThat(Event.prioritize(Event.always(0L), ticker.event()).sync())
                    .isZero();
            assertThat(ticker.event().poll()).contains(3L);
            assertThat(ticker.event().poll()).isEmpty();
            assertThat(ticker.event().sync()).isEqualTo(4);
            assertThat(TestHost.now()).isEqualTo(ofSeconds(4));
        });
    }

    @Test
    void aTickerNeedsAPositivePeriod() {
        assertThatThrownBy(() -> Ticker.every(Duration.ZERO)).hasMessageContaining("must be positive");
    }
}
