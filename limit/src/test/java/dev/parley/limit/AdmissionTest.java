package dev.parley.limit;

import static dev.parley.limit.OverLimit.BLOCK;
import static dev.parley.limit.OverLimit.KILL_NEW;
import static dev.parley.limit.OverLimit.KILL_OLD;
import static dev.parley.limit.Scenes.SECOND;
import static dev.parley.limit.Scenes.ask;
import static dev.parley.limit.Scenes.assertCapacity;
import static dev.parley.limit.Scenes.assertRefused;
import static dev.parley.limit.Scenes.hold;
import static dev.parley.limit.Scenes.limit;
import static dev.parley.limit.Scenes.settle;
import static dev.parley.limit.Scenes.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import dev.parley.events.Event;
import dev.parley.events.task.Scope;
import dev.parley.events.task.Task;
import dev.parley.handler.host.TestHost;
import dev.parley.limit.LimitExceededException.Reason;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Who enters, who waits and who is refused. */
class AdmissionTest {
    @OnBoth
    void tenQueuedFinishInOrder(Placement placement) {
        placement.explore(limit(1, BLOCK), limiter -> {
            Permit first = limiter.acquire();
            List<Integer> order = new ArrayList<>();
            for (int i = 0; i < 10; i++) {
                int number = i;
                if (i % 2 == 0) {
                    start(() -> limiter.call(() -> order.add(number)));
                } else {
                    limiter.callAsync(() -> CompletableFuture.completedFuture(order.add(number)));
                }
            }
            assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(1, 1, 10, 1, 0, 0, 0));
            first.close();
            settle();
            assertThat(order).containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
            assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(1, 0, 0, 11, 0, 0, 0));
        });
    }

    @OnBoth
    void noMoreThanTheLimitEverRunWhicheverWayTheyCome(Placement placement) {
        for (OverLimit policy : OverLimit.values()) {
            placement.explore(60, limit(2, policy), limiter -> {
                AtomicInteger running = new AtomicInteger();
                AtomicInteger most = new AtomicInteger();
                try (Scope scope = Scope.open()) {
                    for (int i = 0; i < 6; i++) {
                        Event<Boolean> body = Event.guard(() -> {
                            most.accumulateAndGet(running.incrementAndGet(), Math::max);
                            return Event.timeout(SECOND).as(true);
                        });
                        int way = i % 3;
                        scope.run(
                                "caller",
                                () -> enter(limiter, way).forEach(permit -> {
                                    body.syncUninterruptibly();
                                    running.decrementAndGet();
                                    permit.close();
                                }));
                    }
                    scope.join();
                }
                assertThat(most).hasValue(2);
                assertCapacity(limiter, 2);
            });
        }
    }

    @OnBoth
    void killNewRefusesAtOnceAndTheBodyNeverStarts(Placement placement) {
        placement.explore(limit(1, KILL_NEW).name("search"), limiter -> {
            try (Permit held = limiter.acquire()) {
                assertRefused(Reason.FULL, () -> limiter.call(() -> fail("started")))
                        .withMessageContaining("'search'");
                assertThat(TestHost.now()).isZero();
                assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(1, 1, 0, 1, 1, 0, 0));
            }
            assertThat(limiter.call(() -> "in")).isEqualTo("in");
        });
    }

    @OnBoth
    void aPlaceIsFreeAsSoonAsItsCloseReturns(Placement placement) {
        for (OverLimit policy : OverLimit.values()) {
            placement.explore(limit(1, policy), limiter -> {
                for (int round = 1; round <= 5; round++) {
                    Permit permit = round % 2 == 0
                            ? limiter.acquire()
                            : limiter.tryAcquire().get();
                    assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(1, 1, 0, round, 0, 0, 0));
                    permit.close();
                    assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(1, 0, 0, round, 0, 0, 0));
                }
            });
        }
    }

    @OnBoth
    void tenThousandArrivalsAtAQueueOfAHundredAreRefusedPromptly(Placement placement) {
        for (OverLimit policy : List.of(BLOCK, KILL_OLD)) {
            placement.explore(1, limit(10, policy).maxWaiting(100), limiter -> {
                CompletableFuture<String> work = new CompletableFuture<>();
                List<CompletableFuture<String>> calls = Stream.generate(() -> limiter.callAsync(() -> work))
                        .limit(10_000)
                        .toList();
                calls.subList(110, 10_000).forEach(call -> assertRefused(Reason.QUEUE_FULL, call));
                settle();
                assertThat(limiter.stats())
                        .extracting(Stats::active, Stats::waiting, Stats::rejected)
                        .containsExactly(10, 100, 9_890L);
                work.complete("done");
                settle();
                assertThat(limiter.stats().admitted()).isEqualTo(110);
            });
        }
    }

    @OnBoth
    void aHundredThousandWaitByDefaultAndDrainWithoutStack(Placement placement) throws Exception {
        try (Limiter limiter = placement.build(Limiter.builder(0))) {
            CompletableFuture<String> done = CompletableFuture.completedFuture("done");
            List<CompletableFuture<String>> calls = Stream.generate(() -> limiter.callAsync(() -> done))
                    .limit(100_000)
                    .toList();
            assertRefused(Reason.QUEUE_FULL, limiter::acquire);
            limiter.resize(1);
            assertThat(calls.getLast().get()).isEqualTo("done");
            assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(1, 0, 0, 100_000, 1, 0, 0));
        }
    }

    @OnBoth
    void aBoundOfZeroStillAdmitsToAFreePlace(Placement placement) {
        for (OverLimit policy : OverLimit.values()) {
            for (Limiter.Builder builder :
                    List.of(limit(2, policy).maxWaiting(0), limit(2, policy).maxWait(Duration.ZERO))) {
                placement.explore(4, builder, limiter -> {
                    List<CompletableFuture<Permit>> answers = Stream.generate(limiter.acquireEvent()::syncAsync)
                            .limit(3)
                            .toList();
                    settle();
                    assertRefused(Reason.FULL, answers.get(2));
                    answers.subList(0, 2).forEach(answer -> answer.resultNow().close());
                    assertThat(limiter.stats().evicted()).isZero();
                });
            }
        }
    }

    @OnBoth
    void eightWaitersTimeOutAndTheCapacityIsStillEight(Placement placement) {
        for (OverLimit policy : List.of(BLOCK, KILL_OLD)) {
            placement.explore(limit(8, policy).maxWait(SECOND), limiter -> {
                List<Permit> holders = hold(limiter, 8);
                Duration asked = TestHost.now();
                try (Scope scope = Scope.open()) {
                    for (int i = 0; i < 8; i++) {
                        scope.run("waiter", () -> assertRefused(Reason.TIMED_OUT, limiter::acquire));
                    }
                    scope.join();
                }
                assertThat(TestHost.now()).isEqualTo(asked.plus(SECOND));
                assertThat(limiter.stats().rejected()).isEqualTo(8);
                holders.forEach(Permit::close);
                assertCapacity(limiter, 8);
            });
        }
    }

    @OnBoth
    void limitZeroAdmitsNobodyUntilItGrows(Placement placement) {
        for (OverLimit policy : OverLimit.values()) {
            placement.explore(limit(0, policy).maxWait(SECOND), limiter -> {
                assertThat(limiter.tryAcquire()).isEmpty();
                assertRefused(policy == KILL_NEW ? Reason.FULL : Reason.TIMED_OUT, limiter::acquire);
                limiter.resize(1);
                assertCapacity(limiter, 1);
            });
        }
    }

    @OnBoth
    void shrinkingWhileFullEvictsNobodyAndAdmitsNobodyUntilThereIsRoom(Placement placement) {
        for (OverLimit policy : OverLimit.values()) {
            placement.explore(4, limit(10, policy), limiter -> {
                List<Permit> holders = hold(limiter, 10);
                Duration before = TestHost.now();
                limiter.resize(2);
                assertThat(TestHost.now()).isEqualTo(before);
                settle();
                assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(2, 10, 0, 10, 0, 0, 0));
                holders.subList(0, 8).forEach(Permit::close);
                assertThat(limiter.tryAcquire()).isEmpty();
                assertCapacity(limiter, 0);
                holders.forEach(Permit::close);
                assertCapacity(limiter, 2);
            });
        }
    }

    @OnBoth
    void aShrinkLeavesTheWholeQueueToWaiters(Placement placement) {
        placement.explore(limit(3, BLOCK).maxWaiting(1), limiter -> {
            List<Permit> holders = hold(limiter, 3);
            limiter.resize(1);
            CompletableFuture<Permit> waiter = ask(limiter);
            assertThat(waiter).isNotDone();
            assertRefused(Reason.QUEUE_FULL, ask(limiter));
            waiter.cancel(true);
            holders.forEach(Permit::close);
        });
    }

    @OnBoth
    void growingStartsTheBacklog(Placement placement) {
        for (OverLimit policy : List.of(BLOCK, KILL_OLD)) {
            placement.explore(limit(2, policy).protectFor(SECOND), limiter -> {
                CompletableFuture<String> work = new CompletableFuture<>();
                IntStream.range(0, 12).forEach(i -> limiter.callAsync(() -> work));
                settle();
                limiter.resize(10);
                settle();
                assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(10, 10, 2, 10, 0, 0, 0));
                work.complete("done");
            });
        }
    }

    @OnBoth
    void closeRefusesWaitersAndNewcomersAndLetsHoldersFinish(Placement placement) {
        for (OverLimit policy : List.of(BLOCK, KILL_OLD)) {
            placement.explore(limit(1, policy), limiter -> {
                Permit holder = hold(limiter, 1).getFirst();
                List<CompletableFuture<Permit>> waiters = List.of(ask(limiter), ask(limiter), ask(limiter));
                Task<?> blocked = start(() -> assertRefused(Reason.CLOSED, limiter::acquire));
                limiter.close();
                limiter.close();
                assertRefused(Reason.CLOSED, limiter::tryAcquire);
                assertRefused(Reason.CLOSED, limiter::acquire);
                blocked.join();
                waiters.forEach(waiter -> assertRefused(Reason.CLOSED, waiter));
                assertThat(limiter.stats().active()).isOne();
                holder.close();
                settle();
                assertRefused(Reason.CLOSED, () -> limiter.call(() -> fail("started")));
                assertRefused(Reason.CLOSED, ask(limiter));
                limiter.resize(5);
                assertRefused(Reason.CLOSED, limiter::tryAcquire);
            });
        }
    }

    @OnBoth
    void aPlaceFreedAfterTheCloseGoesToNoWaiter(Placement placement) {
        for (OverLimit policy : List.of(BLOCK, KILL_OLD)) {
            placement.explore(limit(1, policy), limiter -> {
                Permit holder = hold(limiter, 1).getFirst();
                CompletableFuture<Permit> waiter = ask(limiter);
                limiter.close();
                holder.close();
                settle();
                assertRefused(Reason.CLOSED, waiter);
            });
        }
    }

    @OnBoth
    void aLimitedDispatcherPassesOnResponsesFailuresAndRefusals(Placement placement) {
        placement.explore(limit(1, KILL_NEW), limiter -> {
            IOException failure = new IOException("empty");
            Dispatcher<String, String> limited = limiter.limit(request -> {
                if (request.isEmpty()) {
                    throw failure;
                }
                return request.equals("nothing")
                        ? null
                        : request + limiter.stats().active();
            });
            assertThat(limited.dispatch("active: ")).isEqualTo("active: 1");
            assertThat(limited.dispatch("nothing")).isNull();
            assertThatThrownBy(() -> limited.dispatch("")).isSameAs(failure);
            assertRefused(Reason.FULL, () -> limiter.limit(limited).dispatch("twice"));
        });
    }

    private static List<Permit> enter(Limiter limiter, int way) throws InterruptedException {
        try {
            return switch (way) {
                case 0 -> limiter.tryAcquire().toJavaList();
                case 1 -> List.of(limiter.acquire());
                default -> List.of(limiter.acquireEvent().sync());
            };
        } catch (LimitExceededException refused) {
            return List.of();
        }
    }
}
