package dev.parley.limit;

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
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.fail;

import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.task.Scope;
import dev.parley.events.task.Task;
import dev.parley.handler.CannotSuspendException;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import dev.parley.handler.host.TestHost;
import dev.parley.limit.LimitExceededException.Reason;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Whom kill-old evicts, and when. */
class EvictionTest {
    @OnBoth
    void theOldestIsToldOnceAndTheNewcomerEntersWhenItHasLeft(Placement placement) {
        placement.explore(limit(2, KILL_OLD), limiter -> {
            List<Permit> holders = hold(limiter, 2);
            CompletableFuture<Unit> told = holders.get(0).evictedEvent().syncAsync();
            CompletableFuture<Permit> third = ask(limiter);
            assertThat(told).isCompleted();
            assertThat(holders.get(1).evictedEvent().poll()).isEmpty();
            assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(2, 2, 1, 2, 0, 1, 0));
            holders.get(0).close();
            settle();
            assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(2, 2, 0, 3, 0, 1, 0));
            holders.get(1).close();
            third.resultNow().close();
        });
    }

    @OnBoth
    void eachNewcomerEvictsTheOldestNotYetEvictedAndTheyEnterInOrder(Placement placement) {
        placement.explore(limit(3, KILL_OLD), limiter -> {
            List<Permit> holders = hold(limiter, 3);
            holders.removeFirst().close();
            holders.add(limiter.tryAcquire().get());
            holders.getLast().detach(Event.never());
            CompletableFuture<Permit> first = ask(limiter);
            CompletableFuture<Permit> second = ask(limiter);
            assertThat(holders).map(Permit::isEvicted).containsExactly(true, true, false);
            holders.get(1).close();
            settle();
            assertThat(second).isNotDone();
            first.resultNow().close();
            settle();
            second.resultNow().close();
            assertThat(limiter.stats().evicted()).isEqualTo(2);
            holders.forEach(Permit::close);
        });
    }

    @OnBoth
    void aVictimThatIgnoresItsInterruptKeepsItsPlaceAndItsResult(Placement placement) {
        placement.explore(limit(1, KILL_OLD).maxWait(Duration.ofMillis(200)), limiter -> {
            Event<String> stubborn = Event.timeout(Duration.ofMillis(300)).as("finished");
            Task<List<?>> victim =
                    start(() -> List.of(limiter.call(stubborn::syncUninterruptibly), Thread.interrupted()));
            assertRefused(Reason.TIMED_OUT, () -> limiter.call(() -> fail("started")));
            assertThat(limiter.call(TestHost::now)).isEqualTo(Duration.ofMillis(300));
            assertThat(victim.join()).isEqualTo(List.of("finished", false));
            assertThat(limiter.stats().evicted()).isOne();
        });
    }

    @OnBoth
    void aVictimThatThrowsGetsAnEvictionWithThatCause(Placement placement) {
        placement.explore(limit(1, KILL_OLD), limiter -> {
            Task<?> victim = start(() -> assertRefused(Reason.EVICTED, () -> limiter.call(() -> Task.sleep(SECOND)))
                    .withCauseInstanceOf(InterruptedException.class));
            assertThat(limiter.call(TestHost::now)).isLessThan(SECOND);
            victim.join();
        });
    }

    @OnBoth
    void aHolderThatWaitsForItsEvictionGetsTheEventAndNotTheInterrupt(Placement placement) {
        placement.explore(limit(1, KILL_OLD), limiter -> {
            Task<Boolean> victim = start(() -> {
                try (Permit permit = limiter.acquire()) {
                    permit.evictedEvent().sync();
                }
                settle();
                return true;
            });
            limiter.acquire().close();
            assertThat(victim.join()).isTrue();
        });
    }

    @OnBoth
    void youngHoldersAreSpared(Placement placement) {
        placement.explore(limit(1, KILL_OLD).protectFor(SECOND), limiter -> {
            Task.sleep(SECOND);
            Permit holder = hold(limiter, 1).getFirst();
            Task.sleep(SECOND.dividedBy(4));
            CompletableFuture<Permit> newcomer = ask(limiter);
            holder.evictedEvent().sync();
            assertThat(TestHost.now()).isEqualTo(SECOND.multipliedBy(2));
            holder.close();
            settle();
            newcomer.resultNow().close();
        });
    }

    @OnBoth
    void protectionLetsWorkFinishUnderSteadyOverload(Placement placement) {
        for (Duration protection : List.of(Duration.ZERO, SECOND.multipliedBy(2))) {
            placement.explore(3, limit(1, KILL_OLD).protectFor(protection), limiter -> {
                AtomicInteger finished = new AtomicInteger();
                try (Scope scope = Scope.open()) {
                    for (int i = 0; i < 10; i++) {
                        scope.run(
                                "caller",
                                () -> catchThrowable(() -> limiter.call(() -> {
                                    Task.sleep(SECOND);
                                    finished.incrementAndGet();
                                })));
                        Task.sleep(SECOND.dividedBy(2));
                    }
                    scope.join();
                }
                assertThat(finished).hasValue(protection.isZero() ? 1 : 10);
            });
        }
    }

    @OnBoth
    void aNewcomerThatGivesUpDuringTheProtectionEvictsNobody(Placement placement) {
        placement.explore(limit(1, KILL_OLD).protectFor(SECOND), limiter -> {
            try (Permit holder = limiter.acquire()) {
                assertThat(limiter.acquireEvent().sync(SECOND.dividedBy(2))).isEmpty();
                Task.sleep(SECOND);
                assertThat(holder.isEvicted()).isFalse();
            }
        });
    }

    @OnBoth
    void protectionForEverIsNoOverflow(Placement placement) {
        Duration forever = Duration.ofSeconds(Long.MAX_VALUE);
        placement.explore(limit(1, KILL_OLD).protectFor(forever).maxWait(forever), limiter -> {
            try (Permit holder = limiter.acquire()) {
                assertThat(limiter.acquireEvent().sync(Duration.ofDays(1000))).isEmpty();
                assertThat(holder.isEvicted()).isFalse();
            }
        });
    }

    @OnBoth
    void anEvictionStandsThoughItsNewcomerGivesUp(Placement placement) {
        placement.explore(limit(1, KILL_OLD), limiter -> {
            Permit holder = hold(limiter, 1).getFirst();
            assertThat(limiter.acquireEvent().sync(SECOND)).isEmpty();
            assertThat(holder.isEvicted()).isTrue();
            holder.close();
            assertCapacity(limiter, 1);
        });
    }

    @OnBoth
    void afterAShrinkANewcomerEvictsAsManyAsItNeeds(Placement placement) {
        placement.explore(limit(4, KILL_OLD), limiter -> {
            List<Permit> holders = hold(limiter, 4);
            limiter.resize(2);
            CompletableFuture<Permit> newcomer = ask(limiter);
            assertThat(holders).map(Permit::isEvicted).containsExactly(true, true, true, false);
            for (Permit victim : holders.subList(0, 3)) {
                assertThat(newcomer).isNotDone();
                victim.close();
                settle();
            }
            newcomer.resultNow().close();
            holders.getLast().close();
        });
    }

    @OnBoth
    void atLimitZeroNobodyIsEvictedInVain(Placement placement) {
        placement.explore(limit(1, KILL_OLD), limiter -> {
            try (Permit holder = limiter.acquire()) {
                limiter.resize(0);
                assertThat(limiter.acquireEvent().sync(SECOND)).isEmpty();
                assertThat(holder.isEvicted()).isFalse();
            }
        });
    }

    @OnBoth
    void anEvictedStagesOwnFailureIsTheCause(Placement placement) {
        placement.explore(limit(1, KILL_OLD), limiter -> {
            IOException failure = new IOException("stopped");
            CompletableFuture<String> work = new CompletableFuture<>();
            CompletableFuture<String> result = limiter.callAsync(() -> work.thenApply(String::strip));
            settle();
            CompletableFuture<Permit> newcomer = ask(limiter);
            work.completeExceptionally(failure);
            settle();
            assertThat(result.exceptionNow()).isInstanceOf(LimitExceededException.class);
            assertThat(result.exceptionNow().getCause()).isSameAs(failure);
            newcomer.resultNow().close();
        });
    }

    @OnBoth
    void afterAShrinkEachNewcomerStillHasAVictimOfItsOwn(Placement placement) {
        placement.explore(limit(3, KILL_OLD), limiter -> {
            List<Permit> held = hold(limiter, 3);
            CompletableFuture<Permit> first = ask(limiter);
            limiter.resize(2);
            CompletableFuture<Permit> second = ask(limiter);
            assertThat(held).allMatch(Permit::isEvicted);
            held.forEach(Permit::close);
            settle();
            first.resultNow().close();
            second.resultNow().close();
        });
    }

    @OnBoth
    void aCallerThatCannotWaitEvictsNobody(Placement placement) {
        placement.explore(limit(1, KILL_OLD), limiter -> {
            try (Permit holder = hold(limiter, 1).getFirst()) {
                try (Installed eventLoop = Host.forbidParking("an event loop")) {
                    assertThatThrownBy(() -> limiter.call(() -> "in")).isInstanceOf(CannotSuspendException.class);
                    assertThatThrownBy(limiter.acquireEvent()::sync).isInstanceOf(CannotSuspendException.class);
                }
                assertThat(limiter.acquireEvent().poll()).isEmpty();
                CompletableFuture<Permit> inATurn =
                        Event.always(limiter).wrap(Limiter::acquire).syncAsync();
                settle();
                assertThat(inATurn.exceptionNow()).isInstanceOf(CannotSuspendException.class);
                assertThat(holder.isEvicted()).isFalse();
            }
        });
    }
}
