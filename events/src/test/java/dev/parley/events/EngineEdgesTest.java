package dev.parley.events;

import static dev.parley.events.Event.always;
import static dev.parley.events.Event.choose;
import static dev.parley.events.Event.guard;
import static dev.parley.events.Event.never;
import static dev.parley.events.Event.prioritize;
import static dev.parley.events.fixture.Conditions.eventually;
import static dev.parley.events.fixture.Running.platform;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.fixture.ManualClock;
import dev.parley.events.fixture.Probe;
import dev.parley.events.fixture.Running;
import dev.parley.events.fixture.Uncaught;
import dev.parley.events.sync.EventSet;
import dev.parley.events.sync.MVar;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import dev.parley.handler.host.TestHost;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Corners of the engine that only a race or an unusual size reaches, set up here by hand. */
@ExtendWith(Uncaught.class)
class EngineEdgesTest {
    private final Channel<Object> channel = Channel.rendezvous();

    @Test
    void aSyncDecidedJustBeforeItsNextOfferLeavesTheWaiterWhereItIs() throws Exception {
        CompletableFuture<Unit> sender = channel.sendEvent("kept").syncAsync();
        Probe<Object> first = new Probe<>();
        Probe<Object> late = new Probe<>(offer -> {
            first.last().commit("first");
            ((Primitive<Object>) channel.receiveEvent()).offer(offer);
        });
        assertThat(prioritize(first, late).sync()).isEqualTo("first");
        assertThat(sender).isNotDone();
        assertThat(channel.tryReceive()).containsExactly("kept");
    }

    @Test
    void aHugeChoiceOnBothEndsOfOneChannelIsNotQuadratic() {
        List<Event<?>> branches = new ArrayList<>(Collections.nCopies(300_000, channel.sendEvent("x")));
        branches.addAll(Collections.nCopies(300_000, channel.receiveEvent()));
        assertThat(prioritize(branches).poll()).isEmpty();
    }

    @Test
    void twoChoicesBothWaitOnOneChannel() {
        List<CompletableFuture<Object>> syncs = IntStream.range(0, 2)
                .mapToObj(i -> prioritize(new Probe<>(), channel.receiveEvent()).syncAsync())
                .toList();
        assertThat(List.of(channel.trySend(0), channel.trySend(1))).containsOnly(true);
        assertThat(syncs).extracting(CompletableFuture::resultNow).containsExactly(0, 1);
    }

    @Test
    void aWideChoiceIsUniformToo() {
        int[] wins = new int[32];
        Event<Integer> wide = choose(IntStream.range(0, wins.length)
                .mapToObj(i -> i % 2 == 0 ? always(i) : Event.<Integer>never())
                .toList());
        TestHost.run(1, () -> {
            for (int i = 0; i < 3_200; i++) {
                wins[wide.sync()]++;
            }
        });
        for (int i = 0; i < wins.length; i += 2) {
            assertThat(wins[i]).isBetween(140, 260);
        }
    }

    @Test
    void aThreadThatWaitsOnUnnamedChannelsKeepsItsName() throws Exception {
        CompletableFuture<String> name = new CompletableFuture<>();
        Running<Object> waiter = platform(() -> {
                    name.complete(Thread.currentThread().getName());
                    return choose(channel.receiveEvent(), never()).sync();
                })
                .asleep();
        assertThat(waiter.thread().getName()).isEqualTo(name.get());
        channel.send(1);
        assertThat(waiter.get()).isEqualTo(1);
    }

    @Test
    void aMemberRemovedWhileItIsBeingOfferedLeavesOnce() {
        EventSet<Object> set = new EventSet<>();
        AtomicReference<EventSet.Handle> handle = new AtomicReference<>();
        List<Boolean> removals = new ArrayList<>();
        handle.set(set.add(guard(() -> {
            removals.add(handle.get().remove());
            removals.add(handle.get().remove());
            return always("late");
        })));
        assertThat(set.event().poll()).isEmpty();
        assertThat(removals).containsExactly(true, false);
    }

    @Test
    void aCommitThatIsUnderWayBeatsTheHostsFailure() throws Exception {
        RuntimeException failure = new IllegalStateException("no more random numbers");
        Probe<Object> probe = new Probe<>();
        ManualClock clock = new ManualClock();
        clock.onDraw = () -> {
            assertThat(probe.last().claim()).isTrue();
            throw failure;
        };
        Running<Object> syncing = platform(() -> {
                    try (Installed installed = Host.install(clock)) {
                        return choose(probe, channel.receiveEvent()).sync();
                    }
                })
                .asleep();
        probe.last().complete("value");
        assertThat(syncing.get()).isEqualTo("value");
        assertThat(Uncaught.reported()).containsExactly(failure);
    }

    @Test
    void aTryThatNeedsNoSyncIsAnnouncedAllTheSame() {
        ManualClock clock = new ManualClock();
        List<String> announced = new ArrayList<>();
        clock.onSync = operation -> announced.add(operation.get());
        try (Installed installed = Host.install(clock)) {
            MVar.empty("cell").tryTake();
        }
        assertThat(announced).containsExactly("try to take(cell)");
    }

    @Test
    void aCloseRefusesASenderThatQueuedBehindAReceiveWhichHasLeft() {
        EventSet<Object> set = new EventSet<>();
        EventSet.Handle receive = set.add(channel.receiveEvent());
        CompletableFuture<Object> sync =
                prioritize(set.event(), channel.sendEvent("x")).syncAsync();
        receive.remove();
        channel.close();
        assertThatThrownBy(() -> sync.getNow("waiting")).hasCauseInstanceOf(ChannelClosedException.class);
    }

    @Test
    void aSetRunsNoGuardForASyncThatIsDecided() {
        EventSet<Object> set = new EventSet<>();
        Probe<Object> winner = new Probe<>();
        CompletableFuture<Object> sync = prioritize(set.event(), winner).syncAsync();
        AtomicBoolean guarded = new AtomicBoolean();
        winner.last().claim();
        set.add(guard(() -> always(guarded.getAndSet(true))));
        winner.last().complete("won");
        assertThat(sync).isCompletedWithValue("won");
        assertThat(guarded).isFalse();
    }

    @Test
    void aPollOfASetWaitsForAMemberThatALaterPollHasInHand() throws Exception {
        EventSet<Object> set = new EventSet<>();
        AtomicInteger stage = new AtomicInteger();
        set.add(guard(() -> {
            stage.set(1);
            eventually("the later poll has the other member", () -> stage.compareAndSet(2, 3));
            return never();
        }));
        AtomicReference<Running<Object>> earlier = new AtomicReference<>();
        set.add(guard(() -> {
            if (stage.compareAndSet(1, 2)) {
                eventually("the earlier poll has let go of its member", () -> stage.get() == 3);
                earlier.get().asleep();
            }
            return always("ready");
        }));
        earlier.set(platform(() -> set.event().poll().getOrElse("missed")));
        eventually("the earlier poll has a member", () -> stage.get() == 1);
        assertThat(set.event().poll()).containsExactly("ready");
        assertThat(earlier.get().get()).isEqualTo("ready");
    }

    @Test
    void aStageThatWillNotSayWhetherItIsDoneGetsOneDependentToo() {
        CompletableFuture<Object> minimal = new CompletableFuture<>() {
            @Override
            public boolean isDone() {
                throw new UnsupportedOperationException();
            }
        };
        IntStream.range(0, 3).forEach(i -> Event.from(minimal).poll());
        assertThat(minimal.getNumberOfDependents()).isOne();
    }

    @Test
    void cancellingAFutureWithdrawsItsSyncOnTheSpotEvenInsideATurn() {
        CompletableFuture<Object> waiting = channel.receiveEvent().syncAsync();
        assertThat(always(1).wrap(one -> waiting.cancel(false)).syncAsync()).isCompletedWithValue(true);
        assertThat(channel.trySend("unwanted")).isFalse();
    }

    @Test
    void obtrudingWithdrawsAWaitingSyncAndOverwritesAFinishedOne() {
        RuntimeException failure = new IllegalStateException("obtruded");
        CompletableFuture<Object> future = channel.receiveEvent().syncAsync();
        future.obtrudeValue(1);
        assertThat(channel.trySend("unwanted")).isFalse();
        future.obtrudeValue(2);
        assertThat(future).isCompletedWithValue(2);
        future.obtrudeException(failure);
        assertThatThrownBy(future::join).hasCause(failure);
    }
}
