package dev.parley.limit;

import static dev.parley.limit.OverLimit.BLOCK;
import static dev.parley.limit.OverLimit.KILL_OLD;
import static dev.parley.limit.Scenes.SECOND;
import static dev.parley.limit.Scenes.ask;
import static dev.parley.limit.Scenes.assertRefused;
import static dev.parley.limit.Scenes.eventually;
import static dev.parley.limit.Scenes.hold;
import static dev.parley.limit.Scenes.limit;
import static dev.parley.limit.Scenes.settle;
import static dev.parley.limit.Scenes.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.parley.events.task.Scope;
import dev.parley.events.task.Task;
import dev.parley.handler.host.TestHost;
import dev.parley.limit.LimitExceededException.Reason;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keys, priorities and weights. */
class LanesTest {
    @OnBoth
    void aKeyAloneUsesEveryPlaceAndKeysWithWaitersShareThemEqually(Placement placement) {
        placement.explore(limit(6, BLOCK), limiter -> {
            List<Permit> noisy = hold(limiter.key("noisy"), 6);
            List<List<CompletableFuture<Permit>>> waiters = new ArrayList<>();
            for (String key : List.of("noisy", "a", "b")) {
                waiters.add(Stream.generate(limiter.key(key)::acquireAsync)
                        .limit(10)
                        .toList());
            }
            noisy.forEach(Permit::close);
            settle();
            assertThat(waiters)
                    .map(lane -> lane.stream().filter(CompletableFuture::isDone).count())
                    .containsOnly(2L);
            waiters.forEach(LanesTest::letGo);
        });
    }

    @OnBoth
    void aHigherPriorityGoesFirstAndKeysTakeTurnsWithinIt(Placement placement) {
        placement.explore(limit(1, BLOCK), limiter -> {
            Permit holder = limiter.acquire();
            List<String> order = new ArrayList<>();
            for (String caller : List.of("a0", "a1", "a1", "a1", "b1", "b1", "c0", "c2")) {
                Lane lane = limiter.priority(caller.charAt(1) - '1').key(caller.substring(0, 1));
                start(() -> lane.call(() -> order.add(caller)));
            }
            holder.close();
            settle();
            assertThat(order).containsExactly("c2", "a1", "b1", "a1", "b1", "a1", "c0", "a0");
        });
    }

    @OnBoth
    void aFullQueueDropsItsLeastUrgentWaiterFromTheKeyWithTheMost(Placement placement) {
        placement.explore(limit(0, BLOCK).maxWaiting(4), limiter -> {
            var low = ask(limiter.key("quiet").priority(Integer.MIN_VALUE));
            var noisy = List.of(ask(limiter.key("noisy")), ask(limiter.key("noisy")), ask(limiter.key("noisy")));
            var quiet = ask(limiter.key("quiet"));
            assertRefused(Reason.QUEUE_FULL, low);
            assertRefused(Reason.QUEUE_FULL, ask(limiter.key("noisy")));
            var urgent = ask(limiter.key("other").priority(Integer.MAX_VALUE));
            assertRefused(Reason.QUEUE_FULL, noisy.get(2));
            List<CompletableFuture<Permit>> left = List.of(noisy.get(0), noisy.get(1), quiet, urgent);
            assertThat(left).noneMatch(CompletableFuture::isDone);
            letGo(left);
        });
    }

    @OnBoth
    void aWeightIsTakenWholeAndNobodyPassesItMeanwhile(Placement placement) {
        placement.explore(limit(4, BLOCK), limiter -> {
            List<Permit> light = hold(limiter, 3);
            var heavy = ask(limiter.weight(3));
            var behind = List.of(ask(limiter), ask(limiter), ask(limiter));
            light.removeFirst().close();
            assertThat(limiter.tryAcquire()).isEmpty();
            assertThat(limiter.stats().active()).isEqualTo(2);
            light.removeFirst().close();
            settle();
            assertThat(limiter.stats().active()).isEqualTo(4);
            heavy.resultNow().close();
            settle();
            assertThat(behind).allMatch(CompletableFuture::isDone);
            letGo(behind);
            light.getFirst().close();
        });
    }

    @OnBoth
    void thoseBehindAHeavyWaiterEnterWhenItGivesUpAndAnUrgentOnePassesIt(Placement placement) {
        placement.explore(limit(3, BLOCK), limiter -> {
            try (Permit holder = limiter.acquire()) {
                var heavy = ask(limiter.weight(3));
                var behind = ask(limiter);
                limiter.priority(1).acquire().close();
                assertThat(behind).isNotDone();
                heavy.cancel(true);
                settle();
                behind.resultNow().close();
            }
        });
    }

    @OnBoth
    void aWeightIsNotStarvedByLightCallersOfAnyKeyUnderAnyLimit(Placement placement) {
        for (Limiter.Builder builder : List.of(limit(4, BLOCK), limit(4, BLOCK).adaptive(4, 4))) {
            placement.explore(4, builder, limiter -> {
                try (Scope scope = Scope.open()) {
                    for (int i = 0; i < 6; i++) {
                        Lane lane = limiter.key("key" + i % 3);
                        Duration work = SECOND.plusMillis(100L * i);
                        scope.run("light", () -> {
                            while (true) {
                                lane.call(() -> Task.sleep(work));
                            }
                        });
                    }
                    Task.sleep(SECOND.multipliedBy(5));
                    assertThat(limiter.key("key0").weight(4).call(TestHost::now))
                            .isLessThan(SECOND.multipliedBy(10));
                }
            });
        }
    }

    @OnBoth
    void aKeyThatHasComeToHoldLessDoesNotTakeThePlacesSavedForAWeight(Placement placement) {
        placement.explore(limit(4, BLOCK), limiter -> {
            try (Permit longLived = limiter.key("a").acquire()) {
                List<Permit> others = hold(limiter.key("b"), 3);
                var heavy = ask(limiter.key("a").weight(3));
                var flood =
                        Stream.generate(limiter.key("b")::acquireAsync).limit(5).toList();
                others.forEach(Permit::close);
                assertThat(flood).noneMatch(CompletableFuture::isDone);
                heavy.resultNow().close();
                letGo(flood);
            }
        });
    }

    @OnBoth
    void aWeightThatAShrinkLeavesTooHeavyIsRefusedWhileFullAndEvictsNobody(Placement placement) {
        placement.explore(limit(4, KILL_OLD).protectFor(SECOND), limiter -> {
            List<Permit> holders = hold(limiter, 2);
            var heavy = ask(limiter.weight(3));
            limiter.resize(2);
            Task.sleep(SECOND.multipliedBy(2));
            assertRefused(Reason.TOO_HEAVY, heavy);
            assertThat(holders).noneMatch(Permit::isEvicted);
            holders.forEach(Permit::close);
        });
    }

    @OnBoth
    void anAdaptiveLimiterShedsAWeightThatAStuckHolderKeepsOutAndKillOldEvictsOneThatRunsAlone(Placement placement) {
        placement.explore(limit(4, BLOCK).adaptive(4, 4), limiter -> {
            try (Permit stuck = limiter.acquire()) {
                assertRefused(Reason.OVERLOADED, limiter.weight(4)::acquire);
            }
        });
        placement.explore(limit(2, KILL_OLD).adaptive(1, 10), limiter -> {
            Permit alone = ask(limiter.weight(5)).resultNow();
            limiter.resize(10);
            var newcomer = ask(limiter);
            assertThat(alone.isEvicted()).isTrue();
            alone.close();
            newcomer.resultNow().close();
        });
    }

    @OnBoth
    void aWeightAboveAFixedLimitIsRefusedAtOnceOrAfterAShrink(Placement placement) {
        for (OverLimit policy : List.of(BLOCK, KILL_OLD)) {
            placement.explore(limit(3, policy).protectFor(SECOND), limiter -> {
                assertRefused(Reason.TOO_HEAVY, limiter.weight(4)::acquire);
                assertRefused(Reason.TOO_HEAVY, limiter.weight(4)::tryAcquire);
                assertRefused(
                        Reason.TOO_HEAVY, limiter.weight(Integer.MAX_VALUE).acquireAsync());
                try (Permit holder = limiter.acquire()) {
                    var heavy = ask(limiter.weight(3));
                    var behind = ask(limiter);
                    limiter.resize(2);
                    settle();
                    assertRefused(Reason.TOO_HEAVY, heavy);
                    behind.resultNow().close();
                }
            });
        }
    }

    @OnBoth
    void aWeightAboveAnAdaptiveLimitRunsAlone(Placement placement) {
        placement.explore(limit(2, BLOCK).adaptive(1, 100), limiter -> {
            Permit holder = limiter.acquire();
            var heavy = ask(limiter.weight(50));
            assertThat(heavy).isNotDone();
            holder.close();
            limiter.resize(100);
            var light = ask(limiter);
            assertThat(light).isNotDone();
            heavy.resultNow().close();
            light.resultNow().close();
        });
    }

    @OnBoth
    void underKillOldAWeightEvictsAsManyAsItNeeds(Placement placement) {
        placement.explore(limit(4, KILL_OLD), limiter -> {
            List<Permit> holders = hold(limiter, 4);
            var heavy = ask(limiter.weight(3));
            assertThat(holders).map(Permit::isEvicted).containsExactly(true, true, true, false);
            holders.forEach(Permit::close);
            heavy.resultNow().close();
        });
    }

    /** Ten places serve 100 a second. One key sends 270 a second, and three others 10 each. */
    @Test
    void aKeyWithinItsShareLosesUnderOnePercentBesideOneThatSendsNineTenthsOfThreeTimesCapacity() {
        for (Limiter.Builder builder : List.of(
                limit(10, BLOCK).maxWaiting(100),
                limit(10, BLOCK).maxWait(SECOND),
                limit(10, BLOCK).adaptive(1, 1_000))) {
            Placement.INLINE.explore(1, builder, limiter -> {
                SplittableRandom random = new SplittableRandom(7);
                Service service = new Service(10, Duration.ofMillis(100));
                Map<Boolean, List<CompletableFuture<?>>> byQuietness =
                        Map.of(true, new ArrayList<>(), false, new ArrayList<>());
                for (int i = 0; i < 18_000; i++) {
                    int draw = random.nextInt(30);
                    byQuietness.get(draw < 3).add(service.request(limiter.key(draw < 3 ? "quiet" + draw : "noisy")));
                    Task.sleep(Duration.ofNanos((long) (random.nextExponential() * 1e9 / 300)));
                }
                Task.sleep(SECOND.multipliedBy(5));
                assertThat(Service.shareServed(byQuietness.get(true))).isGreaterThan(0.99);
                assertThat(Service.shareServed(byQuietness.get(false))).isBetween(0.2, 0.3);
            });
        }
    }

    @Test
    void aKeyThatHasLeftIsForgottenHoweverItLeft() throws Exception {
        List<WeakReference<String>> keys = new ArrayList<>();
        try (Limiter limiter = Limiter.builder(1).maxWaiting(1).build()) {
            Supplier<Lane> fresh = () -> {
                String key = "key" + keys.size();
                keys.add(new WeakReference<>(key));
                return limiter.key(key);
            };
            fresh.get().call(() -> {
                fresh.get().tryAcquire();
                fresh.get().acquireAsync().cancel(true);
                fresh.get().acquireAsync().thenAccept(Permit::close);
                assertRefused(Reason.QUEUE_FULL, fresh.get()::acquire);
            });
            eventually("no key is reachable", () -> {
                System.gc();
                return keys.stream().allMatch(key -> key.refersTo(null));
            });
            assertThat(limiter.stats().admitted()).isEqualTo(2);
        }
    }

    @Test
    void badTermsAreRefusedWhereTheyArePassed() {
        try (Limiter limiter = Limiter.of(1)) {
            assertThatNullPointerException().isThrownBy(() -> limiter.key(null)).withMessageContaining("key");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> limiter.weight(0))
                    .withMessageContaining("weight");
        }
    }

    private static void letGo(List<CompletableFuture<Permit>> answers) {
        answers.forEach(answer -> answer.thenAccept(Permit::close));
        answers.forEach(answer -> answer.cancel(true));
    }
}
