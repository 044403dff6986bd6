package dev.parley.limit;

import static dev.parley.limit.OverLimit.BLOCK;
import static dev.parley.limit.OverLimit.KILL_NEW;
import static dev.parley.limit.OverLimit.KILL_OLD;
import static dev.parley.limit.Scenes.SECOND;
import static dev.parley.limit.Scenes.hold;
import static dev.parley.limit.Scenes.limit;
import static dev.parley.limit.Scenes.settle;
import static dev.parley.limit.Scenes.start;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.Event;
import dev.parley.events.task.Task;
import dev.parley.handler.host.TestHost;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Scenes that other tests play under one policy, under the rest. */
class EveryPolicyTest {
    @OnBoth
    void ofThirtyTwoWhoQueueForTheTenthPlaceOneEnters(Placement placement) {
        for (OverLimit policy : List.of(BLOCK, KILL_OLD)) {
            placement.explore(4, limit(10, policy), limiter -> {
                List<Permit> holders = hold(limiter, 9);
                List<Permit> entered = new ArrayList<>();
                List<Task<?>> racers = Stream.<Task<?>>generate(() -> Task.run("racer", () -> {
                            Permit permit = limiter.acquire();
                            permit.detach(Event.never());
                            entered.add(permit);
                        }))
                        .limit(32)
                        .toList();
                settle();
                assertThat(entered).hasSize(1);
                assertThat(limiter.stats().waiting()).isEqualTo(31);
                racers.forEach(Task::cancel);
                settle();
                holders.forEach(Permit::close);
                entered.getFirst().close();
            });
        }
    }

    @OnBoth
    void underKillOldTenProtectedCallersFinishInOrder(Placement placement) {
        placement.explore(limit(1, KILL_OLD).protectFor(SECOND.multipliedBy(2)), limiter -> {
            List<Integer> order = new ArrayList<>();
            for (int i = 0; i < 10; i++) {
                int number = i;
                start(() -> limiter.call(() -> {
                    Task.sleep(SECOND);
                    return order.add(number);
                }));
            }
            Task.sleep(SECOND.multipliedBy(11));
            assertThat(order).containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
        });
    }

    @OnBoth
    void atMostTwoLateResponsesAreOpenWhetherNewcomersAreRefusedOrEvict(Placement placement) {
        for (OverLimit policy : List.of(KILL_NEW, KILL_OLD)) {
            placement.explore(limit(2, policy), limiter -> {
                List<Long> opened = new ArrayList<>();
                List<CompletableFuture<?>> responses = Stream.<CompletableFuture<?>>generate(
                                () -> limiter.callAsync(() -> {
                                    opened.add(TestHost.now().toMillis());
                                    return Event.timeout(Duration.ofMillis(200)).syncAsync();
                                }))
                        .limit(10)
                        .toList();
                Task.sleep(SECOND.multipliedBy(2));
                assertThat(responses).allMatch(CompletableFuture::isDone);
                assertThat(opened)
                        .isEqualTo(
                                policy == KILL_NEW
                                        ? List.of(0L, 0L)
                                        : List.of(0L, 0L, 200L, 200L, 400L, 400L, 600L, 600L, 800L, 800L));
            });
        }
    }
}
