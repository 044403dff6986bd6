package dev.parley.limit;

import static dev.parley.limit.OverLimit.BLOCK;
import static dev.parley.limit.OverLimit.KILL_NEW;
import static dev.parley.limit.OverLimit.KILL_OLD;
import static dev.parley.limit.Scenes.SECOND;
import static dev.parley.limit.Scenes.assertCapacity;
import static dev.parley.limit.Scenes.assertRefused;
import static dev.parley.limit.Scenes.limit;
import static dev.parley.limit.Scenes.settle;
import static dev.parley.limit.Scenes.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.task.Task;
import dev.parley.handler.host.TestHost;
import dev.parley.limit.LimitExceededException.Reason;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** Admission as one branch of a choice, and with no thread. */
class AcquireEventTest {
    @OnBoth
    void aLoserHoldsNoPlaceInTheQueue(Placement placement) {
        placement.explore(limit(1, BLOCK).maxWaiting(1), limiter -> {
            try (Permit held = limiter.acquire()) {
                for (int i = 0; i < 3; i++) {
                    assertThat(Event.<Object>select(limiter.acquireEvent(), Event.timeout(SECOND)))
                            .isEqualTo(Unit.UNIT);
                    assertThat(limiter.acquireEvent().poll()).isEmpty();
                }
                assertThatThrownBy(() -> Event.select(limiter.acquireEvent(), Event.guard(() -> fail("guard"))))
                        .hasMessage("guard");
                assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(1, 1, 0, 1, 0, 0, 0));
            }
            assertCapacity(limiter, 1);
        });
    }

    @OnBoth
    void aChoiceAmongLimitersTakesExactlyOnePlace(Placement placement) {
        placement.explore(40, limit(1, BLOCK), one -> {
            try (Limiter other = placement.build(limit(1, BLOCK))) {
                try (Permit permit = Event.select(one.acquireEvent(), other.acquireEvent(), one.acquireEvent())) {
                    assertThat(one.stats().active() + other.stats().active()).isOne();
                    assertThat(one.stats().waiting() + other.stats().waiting()).isZero();
                }
                assertCapacity(one, 1);
                assertCapacity(other, 1);
            }
        });
    }

    @OnBoth
    void everyRefusalCanBeRecoveredInItsBranch(Placement placement) {
        placement.explore(limit(0, BLOCK).maxWaiting(1).maxWait(SECOND), limiter -> {
            Event<Object> reason = limiter.acquireEvent()
                    .<Object>wrap(permit -> permit)
                    .recover(LimitExceededException.class, LimitExceededException::reason);
            Task<Object> queued = start(reason::sync);
            assertThat(reason.sync()).isEqualTo(Reason.QUEUE_FULL);
            assertThat(queued.join()).isEqualTo(Reason.TIMED_OUT);
            limiter.close();
            assertThat(reason.sync()).isEqualTo(Reason.CLOSED);
        });
    }

    @OnBoth
    void aRefusalThatLosesIsNotCounted(Placement placement) {
        placement.explore(limit(0, KILL_NEW).maxWaiting(0), limiter -> {
            assertThat(Event.prioritize(Event.always("cached"), limiter.acquireEvent())
                            .sync())
                    .isEqualTo("cached");
            assertThat(limiter.stats().rejected()).isZero();
        });
    }

    @OnBoth
    void acquireAsyncTakesAFreePlaceAtOnceAndOtherwiseQueues(Placement placement) {
        placement.explore(limit(1, BLOCK), limiter -> {
            Permit untied = start(() -> limiter.acquireAsync().resultNow()).join();
            CompletableFuture<Permit> leaving = limiter.acquireAsync();
            CompletableFuture<Permit> staying = limiter.acquireAsync();
            Task.sleep(SECOND);
            leaving.cancel(true);
            assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(1, 1, 1, 1, 0, 0, 0));
            untied.close();
            settle();
            staying.resultNow().close();
            limiter.close();
            CompletableFuture<Permit> late = limiter.acquireAsync();
            settle();
            assertRefused(Reason.CLOSED, late);
        });
    }

    @OnBoth
    void callAsyncHoldsThePlaceUntilTheStageCompletes(Placement placement) {
        placement.explore(limit(2, BLOCK), limiter -> {
            List<CompletableFuture<Duration>> responses = Stream.generate(
                            () -> limiter.callAsync(() -> Event.timeout(Duration.ofMillis(200))
                                    .wrap(late -> TestHost.now())
                                    .syncAsync()))
                    .limit(10)
                    .toList();
            Task.sleep(SECOND.multipliedBy(2));
            assertThat(responses)
                    .map(response -> (int) response.resultNow().toMillis())
                    .containsExactly(200, 200, 400, 400, 600, 600, 800, 800, 1000, 1000);
        });
    }

    @OnBoth
    void callAsyncFreesThePlaceHoweverTheWorkFails(Placement placement) {
        placement.explore(limit(1, BLOCK), limiter -> {
            IOException failure = new IOException();
            var thrown = limiter.callAsync(() -> {
                throw failure;
            });
            var failed = limiter.callAsync(
                    () -> CompletableFuture.failedFuture(failure).thenApply(value -> value));
            var noStage = limiter.callAsync(() -> null);
            var noValue = limiter.callAsync(() -> CompletableFuture.completedFuture(null));
            settle();
            assertThat(thrown.exceptionNow()).isSameAs(failure);
            assertThat(failed.exceptionNow()).isSameAs(failure);
            assertThat(noStage.exceptionNow()).hasMessageContaining("stage must not be null");
            assertThat(noValue).isCompletedWithValue(null);
            assertCapacity(limiter, 1);
        });
    }

    @OnBoth
    void cancellingLeavesTheQueueButFreesNoPlaceWhoseWorkRunsOn(Placement placement) {
        placement.explore(limit(1, BLOCK), limiter -> {
            CompletableFuture<String> work = new CompletableFuture<>();
            CompletableFuture<String> running = limiter.callAsync(() -> work);
            List<CompletableFuture<String>> queued = Stream.generate(() -> limiter.callAsync(() -> work))
                    .limit(20)
                    .toList();
            settle();
            queued.subList(0, 10).forEach(call -> call.cancel(true));
            queued.subList(10, 20).forEach(call -> call.completeExceptionally(new TimeoutException()));
            running.cancel(true);
            assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(1, 1, 0, 1, 0, 0, 0));
            work.complete("late");
            settle();
            assertThat(limiter.stats().admitted()).isOne();
        });
    }

    @OnBoth
    void asyncWorkStopsOnEvictionThroughItsPermit(Placement placement) {
        placement.explore(limit(1, KILL_OLD), limiter -> {
            CompletableFuture<String> work = new CompletableFuture<>();
            CompletableFuture<String> victim = limiter.callAsync(permit -> {
                permit.evictedEvent().syncAsync().thenRun(() -> work.cancel(true));
                return work;
            });
            settle();
            limiter.acquire().close();
            settle();
            assertRefused(Reason.EVICTED, victim).withCauseInstanceOf(CancellationException.class);
        });
    }
}
