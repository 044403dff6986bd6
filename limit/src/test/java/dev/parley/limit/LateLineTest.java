package dev.parley.limit;

import static dev.parley.limit.OverLimit.BLOCK;
import static dev.parley.limit.Scenes.SECOND;
import static dev.parley.limit.Scenes.limit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.Deadline;
import dev.parley.events.Event;
import dev.parley.events.ThrowingConsumer;
import dev.parley.events.task.Scope;
import dev.parley.events.task.Task;
import dev.parley.limit.LimitExceededException.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Callers who may give up unseen, at a service that can answer 80 a second. On virtual time. */
class LateLineTest {
    private static final int CAPACITY = 80;

    private final Service service = new Service(8, Duration.ofMillis(100));
    private final SplittableRandom random = new SplittableRandom(1);

    @ParameterizedTest
    @ValueSource(doubles = {1.2, 3, 10})
    void thoseWhoHaveLeftStarveNobodyDuringAnOverloadOrAfterIt(double times) {
        play(limiter -> {
            Lane clients = limiter.mayLeaveUnseen();
            load(clients, times, 5);
            var during = load(clients, times, 40);
            load(clients, 0.5, 2);
            var after = load(clients, 0.5, 10);
            Task.sleep(SECOND);
            assertThat(inTime(during)).isGreaterThan(40 * CAPACITY * 9 / 10);
            assertThat(inTime(after)).isGreaterThan(after.size() * 95L / 100);
            assertThat(limiter.stats().waiting()).isLessThan((int) (32 * times * CAPACITY));
        });
    }

    @Test
    void inPlainOrderTheSameLoadServesNobodyInTime() {
        play(limiter -> {
            load(limiter, 3, 5);
            var during = load(limiter, 3, 5);
            Task.sleep(SECOND.multipliedBy(30));
            assertThat(during).allMatch(CompletableFuture::isDone);
            assertThat(inTime(during)).isZero();
        });
    }

    @Test
    void aPatientBurstIsServedInOrderHoweverLongThatTakes() {
        play(limiter -> {
            var burst = Stream.generate(() -> service.request(limiter.mayLeaveUnseen()))
                    .limit(60 * CAPACITY)
                    .toList();
            Task.sleep(SECOND.multipliedBy(61));
            assertThat(burst.stream().map(CompletableFuture::resultNow).toList())
                    .isSorted();
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5, 20})
    void twoHundredPatientClientsInALoopAreAllServedHoweverGraduallyTheyCome(int overSeconds) {
        play(limiter -> {
            try (Scope clients = Scope.open()) {
                for (int i = 0; i < 200; i++) {
                    clients.run("client", () -> {
                        for (int round = 0; round < 30; round++) {
                            Event.from(service.request(limiter.mayLeaveUnseen()))
                                    .sync();
                            Task.sleep(Duration.ofMillis(random.nextInt(100)));
                        }
                    });
                    Task.sleep(SECOND.multipliedBy(overSeconds).dividedBy(200));
                }
                clients.join();
            }
            assertThat(limiter.stats().admitted()).isEqualTo(200 * 30);
        });
    }

    @Test
    void aLateWaiterKeepsItsKeysShareAndALateFloodGetsSomePlaces() {
        service.work = SECOND;
        play(limiter -> {
            Lane noisy = limiter.mayLeaveUnseen().key("noisy");
            var flood = load(noisy, 1, 3);
            var quiet = Stream.generate(() -> service.request(noisy.key("quiet")))
                    .limit(8)
                    .toList();
            load(noisy, 1, 4);
            assertThat(quiet).allMatch(CompletableFuture::isDone);
            load(noisy, 1, 30);
            assertThat(flood)
                    .anyMatch(answer -> !answer.isCompletedExceptionally()
                            && answer.resultNow().toSeconds() > 10);
            assertThat(limiter.stats().refusals().get(Reason.OVERLOADED)).isPositive();
        });
    }

    private void play(ThrowingConsumer<Limiter, Exception> scene) {
        Placement.INLINE.explore(1, limit(8, BLOCK), limiter -> {
            scene.accept(limiter);
            limiter.close();
            Task.sleep(SECOND.multipliedBy(2));
        });
    }

    private List<CompletableFuture<Duration>> load(Lane lane, double times, int seconds) throws InterruptedException {
        List<CompletableFuture<Duration>> answers = new ArrayList<>();
        for (Deadline end = Deadline.after(SECOND.multipliedBy(seconds)); !end.hasPassed(); ) {
            answers.add(service.request(lane));
            Task.sleep(Duration.ofNanos((long) (random.nextExponential() * 1e9 / (times * CAPACITY))));
        }
        return answers;
    }

    /** Counts the answers that came within a second, after which their clients leave. */
    private static long inTime(List<CompletableFuture<Duration>> answers) {
        return answers.stream()
                .filter(answer -> answer.state() == Future.State.SUCCESS
                        && answer.resultNow().compareTo(SECOND) < 0)
                .count();
    }
}
