package dev.parley.limit;

import static dev.parley.limit.OverLimit.BLOCK;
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

import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.events.sync.EventSet;
import dev.parley.events.task.Task;
import dev.parley.limit.LimitExceededException.Reason;
import java.util.concurrent.CompletableFuture;

/** Admission as a member of an event set, whose offer stays out while nobody syncs. */
class SetMemberTest {
    @OnBoth
    void aMemberWhoseTurnFindsNobodySyncingLeavesThePlaceToOthers(Placement placement) {
        placement.explore(limit(1, BLOCK).maxWaiting(1), limiter -> {
            EventSet<Permit> set = missATurn(limiter);
            assertThat(limiter.stats().waiting()).isZero();
            try (Permit free = limiter.tryAcquire().get()) {
                CompletableFuture<Permit> waiter = ask(limiter);
                assertThat(waiter.cancel(true)).isTrue();
            }
            set.event().sync().close();
            assertCapacity(limiter, 1);
        });
    }

    @OnBoth
    void aMemberThatMissedItsTurnQueuesAgainWithinTheBound(Placement placement) {
        placement.explore(limit(1, BLOCK).maxWaiting(1), limiter -> {
            EventSet<Permit> set = missATurn(limiter);
            Permit held = limiter.acquire();
            CompletableFuture<Permit> waiter = ask(limiter);
            assertRefused(Reason.QUEUE_FULL, set.event()::sync);
            assertThat(waiter.cancel(true)).isTrue();

            CompletableFuture<Permit> member = set.event().syncAsync();
            assertThat(limiter.stats().waiting()).isOne();
            held.close();
            settle();
            member.resultNow().close();
            assertCapacity(limiter, 1);
        });
    }

    @OnBoth
    void aMemberKeepsItsTurnBetweenSyncsUntilItIsRemoved(Placement placement) {
        placement.explore(limit(1, BLOCK), limiter -> {
            Permit held = limiter.acquire();
            EventSet<Permit> set = new EventSet<>();
            EventSet.Handle handle = set.add(limiter.acquireEvent());
            assertThat(set.event().sync(SECOND)).isEmpty();
            CompletableFuture<Permit> later = ask(limiter);
            CompletableFuture<Permit> member = set.event().syncAsync();
            held.close();
            settle();
            member.resultNow().close();

            assertThat(set.event().sync(SECOND)).isEmpty();
            later.resultNow().close();
            settle();
            handle.remove();
            assertThat(limiter.stats().waiting()).isZero();
            assertCapacity(limiter, 1);
        });
    }

    @OnBoth
    void aMemberIsNotCountedOnceTheLimiterHasRefusedIt(Placement placement) {
        placement.explore(limit(1, BLOCK), limiter -> {
            try (Permit held = limiter.acquire()) {
                EventSet<Permit> set = setOf(limiter.acquireEvent());
                assertThat(set.event().sync(SECOND)).isEmpty();
                limiter.close();
                settle();
                assertThat(limiter.stats().waiting()).isZero();
                assertRefused(Reason.CLOSED, set.event()::sync);
            }
        });
    }

    @OnBoth
    void aMemberThatWonAnotherWayEvictsNobody(Placement placement) {
        placement.explore(limit(1, KILL_OLD).protectFor(SECOND.multipliedBy(2)), limiter -> {
            try (Permit held = hold(limiter, 1).getFirst()) {
                EventSet<Object> set = setOf(Event.choose(limiter.acquireEvent(), Event.timeout(SECOND)));
                set.event().sync();
                Task.sleep(SECOND.multipliedBy(2));
                assertThat(held.isEvicted()).isFalse();
            }
        });
    }

    @OnBoth
    void aMembersPermitIsTiedToTheThreadThatSynced(Placement placement) {
        placement.explore(limit(1, KILL_OLD).reclaimOnThreadEnd(), limiter -> {
            EventSet<Permit> set = setOf(limiter.acquireEvent());
            start(set.event()::sync).join();
            Task.sleep(SECOND);
            assertThat(limiter.stats().reclaimed()).isOne();

            Task<Object> victim = start(() -> {
                try (Permit permit = set.event().sync()) {
                    return assertThatThrownBy(Event.never()::sync).isInstanceOf(InterruptedException.class);
                }
            });
            limiter.acquire().close();
            victim.join();
        });
    }

    @OnBoth
    void anAsyncSyncOnTheSetTiesThePermitToNoThread(Placement placement) {
        placement.explore(limit(1, BLOCK).reclaimOnThreadEnd(), limiter -> {
            CompletableFuture<Permit> answer =
                    setOf(limiter.acquireEvent()).event().syncAsync(wraps -> Task.run("wraps", wraps::run));
            Task.sleep(SECOND);
            assertThat(limiter.stats().active()).isOne();
            answer.resultNow().close();
        });
    }

    @OnBoth
    void aMemberWhoseRoundIsCutShortHoldsUpNoFreePlace(Placement placement) {
        for (OverLimit policy : OverLimit.values()) {
            placement.explore(limit(1, policy), limiter -> {
                Channel<Object> channel = Channel.buffered(1);
                channel.send("first");
                EventSet<Object> set = setOf(Event.prioritize(channel.receiveEvent(), limiter.acquireEvent()));
                set.add(Event.never());
                channel.send(set.event().sync());
                for (int round = 0; round < 3; round++) {
                    assertThat(limiter.stats().waiting()).isZero();
                    limiter.tryAcquire().get().close();
                    channel.trySend(set.event().sync());
                }
            });
        }
    }

    /** The channel's branch is lost to a sync that goes another way, so that nothing aborts the member. */
    @OnBoth
    void aMemberThatIsPlannedButNeverOfferedIsNotWaiting(Placement placement) {
        placement.explore(limit(1, BLOCK), limiter -> {
            Channel<Object> channel = Channel.rendezvous();
            EventSet<Object> set = new EventSet<>();
            CompletableFuture<Object> sync = set.event().syncAsync();
            set.add(Event.guard(() -> {
                sync.cancel(false);
                channel.sendEvent("ready").syncAsync();
                return Event.prioritize(channel.receiveEvent(), limiter.acquireEvent());
            }));
            settle();
            assertThat(limiter.stats().waiting()).isZero();
            limiter.tryAcquire().get().close();
        });
    }

    private static EventSet<Permit> missATurn(Limiter limiter) throws InterruptedException {
        EventSet<Permit> set = setOf(limiter.acquireEvent());
        try (Permit held = limiter.acquire()) {
            assertThat(set.event().sync(SECOND)).isEmpty();
        }
        settle();
        return set;
    }

    private static <T> EventSet<T> setOf(Event<? extends T> member) {
        EventSet<T> set = new EventSet<>();
        set.add(member);
        return set;
    }
}
