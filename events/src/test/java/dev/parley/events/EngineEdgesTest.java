package dev.parley.events;

import static dev.parley.events.Event.always;
import static dev.parley.events.Event.choose;
import static dev.parley.events.Event.guard;
import static dev.parley.events.Event.never;
import static dev.parley.events.Event.prioritize;
import static dev.parley.events.fixture.Running.platform;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.fixture.Probe;
import dev.parley.events.fixture.Running;
import dev.parley.events.fixture.Uncaught;
import dev.parley.events.sync.EventSet;
import dev.parley.handler.host.TestHost;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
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
