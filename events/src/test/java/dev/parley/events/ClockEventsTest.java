package dev.parley.events;

import static dev.parley.events.fixture.Running.together;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.task.Scope;
import dev.parley.events.task.Task;
import dev.parley.handler.host.TestHost;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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

    @Test
    void eachTickGoesToOneOfTheWorkersThatShareATickerInTurn() {
        TestHost.explore(10, () -> {
            Ticker ticker = Ticker.every(ofMillis(100));
            List<Long> ticks = new ArrayList<>();
            Set<Integer> served = new HashSet<>();
            try (Scope scope = Scope.open()) {
                for (int i = 0; i < 8; i++) {
                    int worker = i;
                    scope.run("worker", () -> {
                        while (ticks.add(ticker.event().sync())) {
                            served.add(worker);
                        }
                    });
                }
                Task.sleep(ofMillis(1_050));
            }
            assertThat(ticks).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L, 10L);
            assertThat(served).hasSize(8);
        });
    }

    @Test
    void noTickIsGivenTwiceOnRealThreadsBlockingOrNot() throws Exception {
        Ticker ticker = Ticker.every(ofMillis(1));
        List<List<Long>> got = together(4, worker -> {
            List<Long> ticks = new ArrayList<>();
            while (ticks.size() < 25) {
                ticks.add(
                        worker < 2
                                ? ticker.event().sync()
                                : ticker.event().syncAsync().get());
            }
            return ticks;
        });
        assertThat(got.stream().flatMap(List::stream)).hasSize(100).doesNotHaveDuplicates();
    }

    @Test
    void priorityDecidesATieBetweenATickAndATimeout() {
        TestHost.explore(10, () -> {
            Event<Long> tick = Ticker.every(ofSeconds(1)).event();
            Event<Long> timeout = Event.timeout(ofSeconds(1)).as(0L);
            assertThat(Event.prioritize(tick, timeout).sync()).isOne();
            assertThat(tick.sync(ofSeconds(1))).containsExactly(2L);
            assertThat(Event.prioritize(timeout, tick).sync()).isZero();
        });
    }
}
