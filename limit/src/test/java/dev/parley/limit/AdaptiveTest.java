package dev.parley.limit;

import static dev.parley.limit.OverLimit.BLOCK;
import static dev.parley.limit.Scenes.SECOND;
import static dev.parley.limit.Scenes.assertRefused;
import static dev.parley.limit.Scenes.hold;
import static dev.parley.limit.Scenes.limit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.parley.events.task.Task;
import dev.parley.handler.host.TestHost;
import dev.parley.limit.LimitExceededException.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The limit that moves, on virtual time. The benchmarks play many more scenes. */
class AdaptiveTest {
    private static final Duration WORK = Duration.ofMillis(100);

    private final Service service = new Service(40, WORK);

    @OnBoth
    void theLimitFollowsTheWorkersDownAndUpAndTheQueueNeverStands(Placement placement) {
        placement.explore(1, adaptive(), limiter -> {
            for (int workers : new int[] {40, 8, 25}) {
                service.workers = workers;
                load(limiter, 3 * workers, 80);
                List<CompletableFuture<Duration>> answers = load(limiter, 3 * workers, 40);
                load(limiter, 3 * workers, 25);
                assertThat(limiter.stats().limit()).isBetween(workers / 2, 3 * workers);
                assertThat(answers).allMatch(CompletableFuture::isDone);
                assertThat(Service.shareServed(answers)).isGreaterThan(0.9 / 3);
                assertThat(answers.stream()
                                .filter(answer -> !answer.isCompletedExceptionally())
                                .mapToLong(answer -> answer.resultNow().toMillis())
                                .average()
                                .orElseThrow())
                        .isLessThan(2.0 * WORK.toMillis());
            }
            Task.sleep(SECOND.multipliedBy(3));
            assertThat(limiter.stats().refusals().get(Reason.OVERLOADED))
                    .isEqualTo(limiter.stats().rejected());
        });
    }

    @Test
    void aCalmServiceLosesNothingEvenAsItsWorkSlowsAndTheLimitStaysNearWhatIsInUse() {
        Placement.INLINE.explore(1, adaptive(), limiter -> {
            assertThat(Service.shareServed(load(limiter, 5, 100).subList(0, 400)))
                    .isOne();
            assertThat(limiter.stats().limit()).isBetween(6, 30);
            service.work = WORK.multipliedBy(5);
            load(limiter, 5, 200);
            assertThat(Service.shareServed(load(limiter, 5, 100).subList(0, 400)))
                    .isOne();
            Task.sleep(SECOND);
        });
    }

    @Test
    void workThatAllTimesOutTakesTheLimitToItsMinimumAndItComesBack() {
        Placement.INLINE.explore(1, limit(10, BLOCK).adaptive(3, 30), limiter -> {
            service.timesOut = true;
            load(limiter, 50, 40);
            assertThat(limiter.stats().limit()).isEqualTo(3);
            service.timesOut = false;
            load(limiter, 50, 60);
            assertThat(limiter.stats().limit()).isEqualTo(30);
            Task.sleep(SECOND);
        });
    }

    @OnBoth
    void waitersAreShedEvenIfNobodyComesOrGoes(Placement placement) {
        placement.explore(2, limit(1, BLOCK).adaptive(1, 1), limiter -> {
            for (int i = 0; i < 50; i++) {
                limiter.call(() -> Task.sleep(WORK));
            }
            try (Permit hung = limiter.acquire()) {
                Duration asked = TestHost.now();
                assertRefused(Reason.OVERLOADED, limiter::acquire);
                assertThat(TestHost.now().minus(asked)).isBetween(WORK, WORK.multipliedBy(20));
            }
        });
    }

    @Test
    void holdersThatStayForGoodDoNotFreezeIt() {
        Placement.INLINE.explore(1, adaptive(), limiter -> {
            List<Permit> streams = hold(limiter, 8);
            load(limiter, 30, 200);
            assertThat(limiter.stats().limit()).isGreaterThan(38);
            streams.forEach(Permit::close);
            Task.sleep(SECOND);
        });
    }

    @Test
    void itsBoundsAreCheckedAndKept() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Limiter.builder(5).adaptive(0, 9))
                .withMessageContaining("minimum");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Limiter.builder(5).adaptive(6, 9))
                .withMessageContaining("starting limit, 5");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Limiter.builder(5).adaptive(1, 4))
                .withMessageContaining("1 to 4");
        try (Limiter limiter = Limiter.adaptive()) {
            limiter.resize(0);
            assertThat(limiter.stats().limit()).isOne();
            limiter.resize(Integer.MAX_VALUE);
            assertThat(limiter.stats().limit()).isEqualTo(10_000);
        }
    }

    private static Limiter.Builder adaptive() {
        return Limiter.builder(10).adaptive(1, 1_000);
    }

    /** Sends so many requests in each of so many stretches of {@link #WORK}. */
    private List<CompletableFuture<Duration>> load(Limiter limiter, int rate, int stretches)
            throws InterruptedException {
        List<CompletableFuture<Duration>> answers = new ArrayList<>();
        for (int i = 0; i < rate * stretches; i++) {
            answers.add(service.request(limiter));
            Task.sleep(WORK.dividedBy(rate));
        }
        return answers;
    }
}
