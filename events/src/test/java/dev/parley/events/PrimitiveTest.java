package dev.parley.events;

import static dev.parley.events.Event.always;
import static dev.parley.events.Event.choose;
import static dev.parley.events.Event.guard;
import static dev.parley.events.Event.never;
import static dev.parley.events.Event.prioritize;
import static dev.parley.events.Event.select;
import static dev.parley.events.Event.timeout;
import static dev.parley.events.Unit.UNIT;
import static dev.parley.events.fixture.Conditions.assertCollected;
import static dev.parley.events.fixture.Conditions.awaitAsleep;
import static dev.parley.events.fixture.Running.platform;
import static dev.parley.events.fixture.Throwing.raise;
import static dev.parley.events.fixture.Uncaught.reported;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.fixture.ManualClock;
import dev.parley.events.fixture.Probe;
import dev.parley.events.fixture.Running;
import dev.parley.events.fixture.Uncaught;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import io.vavr.control.Option;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The interface for users' own events, and the built-in events that watch the outside. */
@ExtendWith(Uncaught.class)
class PrimitiveTest {
    private final Probe<String> probe = new Probe<>();
    private final RuntimeException failure = new IllegalArgumentException("failure");

    @Test
    void onlyOneOfferOfASyncCanBeClaimedAndTheRestAreWithdrawnOnce() {
        CompletableFuture<String> sync =
                prioritize(probe, probe.wrap(s -> s + "!"), probe).syncAsync();
        List<Offer<String>> offers = probe.offered;
        assertThat(offers.get(1).claim()).isTrue();
        assertThat(offers).hasSize(3).noneMatch(Offer::claim).noneMatch(offer -> offer.commit("late"));
        assertThat(sync).isNotDone();
        offers.get(1).complete("v");
        assertThat(sync).isCompletedWithValue("v!");
        assertThat(probe.withdrawn).containsExactlyInAnyOrder(offers.get(0), offers.get(2));
    }

    @Test
    void noOfferIsMadeOnceTheSyncIsDecided() throws Exception {
        assertThat(prioritize(always("v"), probe).sync()).isEqualTo("v");
        assertThat(probe.offered).isEmpty();
        assertThat(probe.withdrawn).isEmpty();
    }

    @Test
    void aChoiceOffersEachBranchOnceAndPassesOverThoseThatCannotBeReady() throws Exception {
        Probe<String> unready = new Probe<>() {
            @Override
            public boolean mayBeReady() {
                return false;
            }
        };
        assertThat(choose(probe, unready).poll()).isEmpty();
        for (int i = 0; i < 50; i++) {
            select(unready, always("v"));
            choose(unready, timeout(Duration.ZERO), timeout(ofHours(1)), never())
                    .syncAsync();
        }
        assertThat(probe.offered).hasSize(1);
        assertThat(unready.offered).hasSize(1);
    }

    @Test
    void anAttachmentIsThereAtTheWithdrawal() {
        Probe<String> noting = new Probe<>(offer -> offer.attach("note"));
        choose(noting, probe).poll();
        assertThat(noting.withdrawn.getFirst().attachment()).isEqualTo("note");
        assertThat(probe.withdrawn.getFirst().attachment()).isNull();
    }

    @Test
    void aFailedOfferThrowsAndAnotherThreadsInterruptIsNotOurs() {
        assertThatThrownBy(failingWith(failure)::sync).isSameAs(failure);
        assertThatThrownBy(failingWith(new InterruptedException())::sync)
                .isInstanceOf(CompletionException.class)
                .hasCauseInstanceOf(InterruptedException.class);
    }

    private static Event<String> failingWith(Throwable cause) {
        return new Probe<>(offer -> {
            offer.claim();
            offer.fail(cause);
        });
    }

    @Test
    void anOfferThatThrowsFailsItsBranch() throws Exception {
        Probe<String> broken = new Probe<>(offer -> raise(failure));
        assertThat(prioritize(probe, broken.recover(RuntimeException.class, Throwable::getMessage))
                        .sync())
                .isEqualTo("failure");
        assertThat(probe.withdrawn).hasSize(1);
    }

    @Test
    void aFailureAfterTheCommitIsReportedAndLosesNothing() throws Exception {
        Probe<String> late = new Probe<>(offer -> {
            offer.commit("v");
            throw failure;
        });
        Probe<String> clinging = new Probe<>() {
            @Override
            public void withdraw(Offer<String> offer) {
                throw failure;
            }
        };
        assertThat(prioritize(probe, clinging, late).sync()).isEqualTo("v");
        assertThat(reported()).containsExactly(failure, failure);
        assertThat(probe.withdrawn).hasSize(1);
    }

    @Test
    void aHintThatThrowsEndsTheSyncAndTellsTheLosers() {
        AtomicInteger aborts = new AtomicInteger();
        Event<String> event = choose(probe, new Probe<String>() {
                    @Override
                    public boolean mayBeReady() {
                        throw failure;
                    }
                })
                .onAbort(aborts::incrementAndGet);
        assertThatThrownBy(event::sync).isSameAs(failure);
        assertThat(event.syncAsync().exceptionNow()).isSameAs(failure);
        assertThat(aborts).hasValue(2);
    }

    @Test
    void aSyncThatWasClaimedWaitsForItsValueEvenInAPoll() throws Exception {
        Probe<String> slow = new Probe<>(offer -> {
            Thread poller = Thread.currentThread();
            offer.claim();
            Thread.ofPlatform().start(() -> {
                awaitAsleep(poller);
                offer.complete("v");
            });
        });
        try (Installed installed = Host.forbidParking("no")) {
            assertThat(slow.poll()).containsExactly("v");
            assertThat(slow.sync()).isEqualTo("v");
        }
    }

    @Test
    void commitAfterYieldsItsValueUnlessATimedSyncEndsSooner() throws Exception {
        Probe<String> delayed = new Probe<>(offer -> offer.commitAfter(1_000, "v"));
        assertThat(delayed.sync(ofNanos(1_000))).containsExactly("v");
        assertThat(delayed.withdrawn).isEmpty();
        assertThat(delayed.sync(ofNanos(999))).isEmpty();
        assertThat(delayed.withdrawn).hasSize(1);
    }

    @Test
    void aHandlerIsToldWhatAWaitIsAndWhetherTheOutsideMayEndIt() {
        List<String> seen = new ArrayList<>();
        Channel<String> channel = Channel.rendezvous("orders");
        try (Installed installed = Host.install((waiting, cleanup) -> {
            seen.add(waiting.operation() + " " + waiting.external());
            cleanup.run();
        })) {
            for (ThrowingCallable wait : List.<ThrowingCallable>of(
                    channel::receive,
                    () -> channel.send("v"),
                    probe::sync,
                    guard(() -> prioritize(probe, Event.from(new CompletableFuture<>())))::sync)) {
                assertThatThrownBy(wait).isInstanceOf(CancellationException.class);
            }
        }
        assertThat(seen)
                .containsExactly(
                        "receive(orders) false", "send(orders) false", "probe false", "prioritize(probe, future) true");
    }

    @Test
    void aFutureYieldsItsValueOrThrowsItsOwnFailure() throws Exception {
        assertThat(Event.from(CompletableFuture.completedFuture(null)).sync()).isNull();
        assertThat(Event.from(CompletableFuture.completedStage("minimal")).sync())
                .isEqualTo("minimal");
        CompletableFuture<String> failed = CompletableFuture.failedFuture(failure);
        assertThatThrownBy(Event.from(failed)::sync).isSameAs(failure);
        assertThatThrownBy(Event.from(failed.thenApply(s -> s))::sync).isSameAs(failure);
        assertThatThrownBy(Event.from(CompletableFuture.failedFuture(new InterruptedException()))::sync)
                .isInstanceOf(CompletionException.class);
        CompletableFuture<String> cancelled = new CompletableFuture<>();
        cancelled.cancel(false);
        assertThatThrownBy(Event.from(cancelled)::sync).isInstanceOf(CancellationException.class);
    }

    @Test
    void aFutureHoldsOneDependentHoweverOftenItLoses() {
        CompletableFuture<String> future = new CompletableFuture<>();
        for (int i = 0; i < 100; i++) {
            Event.from(future).poll();
        }
        assertThat(future.getNumberOfDependents()).isOne();
        assertThat(future).isNotDone();
    }

    @Test
    void aFutureIsReadyEvenToItsOtherDependents() {
        CompletableFuture<String> future = new CompletableFuture<>();
        Event.from(future).poll();
        CompletableFuture<Option<String>> seen =
                future.thenApply(value -> Event.from(future).poll());
        future.complete("v");
        assertThat(seen).isCompletedWithValue(Option.some("v"));
    }

    @Test
    void aFutureThatCompletesWhileAnotherSyncIsStillAttachingToItIsReady() {
        CompletableFuture<String> done = new CompletableFuture<>();
        AtomicBoolean first = new AtomicBoolean(true);
        List<CompletableFuture<String>> second = new ArrayList<>();
        CompletableFuture<String> future = new CompletableFuture<>() {
            @Override
            public CompletableFuture<String> whenComplete(BiConsumer<? super String, ? super Throwable> action) {
                if (first.getAndSet(false)) {
                    second.add(prioritize(Event.from(this), Event.from(done)).syncAsync());
                    complete("v");
                    done.complete("done");
                }
                return super.whenComplete(action);
            }
        };
        assertThat(Event.from(future).poll()).containsExactly("v");
        assertThat(second.getFirst()).isCompletedWithValue("v");
    }

    @Test
    void nothingKeepsAFutureThatNeverCompletes() {
        AtomicReference<CompletableFuture<String>> future = new AtomicReference<>(new CompletableFuture<>());
        Event.from(future.get()).poll();
        assertCollected(List.of(new WeakReference<>(future.getAndSet(null))), this);
    }

    @Test
    void deathsAndTimeoutsCostNoThreadEach() {
        Thread watched = Thread.ofPlatform().unstarted(() -> {});
        long before = ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();
        List<CompletableFuture<Unit>> syncs = Stream.generate(
                        choose(Event.death(watched), timeout(ofHours(1)))::syncAsync)
                .limit(500)
                .toList();
        assertThat(ManagementFactory.getThreadMXBean().getTotalStartedThreadCount() - before)
                .isLessThan(20);
        assertThat(syncs).noneMatch(Future::isDone);
        watched.start();
        assertThat(syncs).map(CompletableFuture::join).containsOnly(UNIT);
    }

    @Test
    void aCommitThatIsUnderWayBeatsTheHostsFailure() throws Exception {
        Channel<Object> channel = Channel.rendezvous();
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
}
