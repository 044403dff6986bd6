package dev.parley.events;

import static dev.parley.events.Event.always;
import static dev.parley.events.Event.choose;
import static dev.parley.events.Event.never;
import static dev.parley.events.Event.timeout;
import static dev.parley.events.fixture.Conditions.assertCollected;
import static dev.parley.events.fixture.Running.platform;
import static dev.parley.events.fixture.Throwing.raise;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.fixture.ManualClock;
import dev.parley.events.fixture.Running;
import dev.parley.events.fixture.Uncaught;
import dev.parley.handler.CannotSuspendException;
import dev.parley.handler.Suspension;
import io.vavr.control.Option;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;

@ExtendWith(Uncaught.class)
class AsyncSyncTest {
    @RegisterExtension
    final ManualClock clock = new ManualClock();

    private final Channel<Integer> channel = Channel.rendezvous();
    private final Event<Integer> receive = channel.receiveEvent();
    private final Queue<Runnable> executor = new ArrayDeque<>();
    private final List<Object> log = new ArrayList<>();
    private final RuntimeException failure = new IllegalArgumentException("failure");

    @Test
    void wrapsRunOnTheCommittingThreadInTheEnvironmentOfTheSync() throws Exception {
        CompletableFuture<List<Object>> sync = receive.wrap(n -> List.of(
                        Thread.currentThread(),
                        Suspension.threadless(),
                        Suspension.canSuspend(),
                        Suspension.environment()))
                .syncAsync();
        Running<Boolean> sender = platform(() -> channel.trySend(1) && !Suspension.threadless());
        assertThat(sender.get()).isTrue();
        assertThat(sync).isCompletedWithValue(List.of(sender.thread(), true, false, clock));
    }

    @Test
    void aWrapMayUseWhatIsReadyButNotParkAndItsFailureGoesOnlyToTheFuture() throws Exception {
        Channel<Integer> other = Channel.buffered(1);
        CompletableFuture<Integer> sync =
                receive.onCommit(other::send).onCommit(other::send).syncAsync();
        channel.send(1);
        assertThat(sync.exceptionNow())
                .isInstanceOf(CannotSuspendException.class)
                .hasMessageContaining("async sync");
        assertThat(List.of(other.tryReceive(), other.tryReceive())).containsExactly(Option.some(1), Option.none());
    }

    @Test
    void aWrapIgnoresTheCommittersInterrupt() {
        // Loads the engine first: an instrumenting class loader may itself heed the interrupt.
        receive.wrap(n -> always(n).poll()).syncAsync();
        channel.trySend(0);
        CompletableFuture<Integer> sync = receive.wrap(n -> always(n).sync()).syncAsync();
        Thread.currentThread().interrupt();
        channel.trySend(1);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(sync).isCompletedWithValue(1);
    }

    @Test
    void anExecutorRunsTheWrapsAfterTheLosersAreTold() {
        CompletableFuture<Boolean> sync = choose(receive, never().onAbort(() -> log.add("abort")))
                .wrap(n -> Suspension.canSuspend())
                .syncAsync(executor::add);
        channel.trySend(1);
        assertThat(log).containsExactly("abort");
        assertThat(sync).isNotDone();
        executor.remove().run();
        assertThat(sync).isCompletedWithValue(true);
    }

    @Test
    void anExecutorThatRefusesLosesNoValueAndRunsNoWrapTwice() {
        assertThat(always(1).syncAsync(task -> raise(new RejectedExecutionException())))
                .isCompletedWithValue(1);
        CompletableFuture<Integer> sync = always(2).onCommit(log::add).syncAsync(task -> {
            executor.add(task);
            throw failure;
        });
        executor.remove().run();
        assertThat(sync).isCompletedWithValue(2);
        assertThat(log).containsExactly(2);
    }

    @Test
    void completingTheFutureFromOutsideWithdrawsTheSync() {
        List<CompletableFuture<Integer>> syncs = Stream.generate(receive.onAbort(() -> log.add("abort"))::syncAsync)
                .limit(4)
                .toList();
        assertThat(List.of(
                        syncs.get(0).cancel(true),
                        syncs.get(1).complete(9),
                        syncs.get(2).completeExceptionally(failure)))
                .containsOnly(true);
        syncs.get(3).completeAsync(() -> 8, Runnable::run);
        assertThat(channel.trySend(1)).isFalse();
        assertThat(log).hasSize(4);
        assertThat(syncs.get(0)).isCancelled();
        assertThat(syncs.get(1)).isCompletedWithValue(9);
        assertThat(syncs.get(2).exceptionNow()).isSameAs(failure);
        assertThat(syncs.get(3)).isCompletedWithValue(8);
        assertThat(List.of(
                        syncs.get(0).cancel(true),
                        syncs.get(1).cancel(true),
                        syncs.get(1).complete(7),
                        syncs.get(1).completeExceptionally(failure)))
                .containsExactly(true, false, false, false);
    }

    @Test
    void orTimeoutWithdrawsTheSync() {
        assertThatThrownBy(receive.syncAsync().orTimeout(1, TimeUnit.MILLISECONDS)::join)
                .hasCauseInstanceOf(TimeoutException.class);
        assertThat(channel.trySend(1)).isFalse();
    }

    @Test
    void aBadCompletionWithdrawsNothing() {
        CompletableFuture<Integer> sync = receive.syncAsync();
        assertThatNullPointerException().isThrownBy(() -> sync.completeExceptionally(null));
        channel.trySend(1);
        assertThat(sync).isCompletedWithValue(1);
    }

    @Test
    void completingItAfterTheCommitDoesNothing() {
        CompletableFuture<Integer> sync = receive.syncAsync(executor::add);
        channel.trySend(1);
        assertThat(List.of(sync.cancel(true), sync.complete(9), sync.completeExceptionally(failure), sync.isDone()))
                .containsOnly(false);
        executor.remove().run();
        assertThat(sync).isCompletedWithValue(1);
    }

    @Test
    void aSequenceWaitsForEachPartWithoutAThread() {
        CompletableFuture<Integer> sync = receive.then(a ->
                        timeout(ofNanos(5)).then(time -> receive.wrap(b -> 10 * a + b)))
                .wrap(n -> -n)
                .syncAsync();
        assertThat(List.of(channel.trySend(1), channel.trySend(9))).containsExactly(true, false);
        clock.advance(5);
        channel.trySend(2);
        assertThat(sync).isCompletedWithValue(-12);
    }

    @Test
    void aCancelBetweenTheTwoPartsOfASequenceWithdrawsTheSecond() {
        CompletableFuture<Integer> sync = receive.then(n -> receive).syncAsync(executor::add);
        channel.trySend(1);
        sync.cancel(false);
        executor.remove().run();
        assertThat(sync).isCancelled();
        assertThat(channel.trySend(2)).isFalse();
    }

    @Test
    void aSyncStartedInAWrapHasMadeItsOffersOnReturnButItsWrapsWaitTheirTurn() {
        always(1)
                .onCommit(n -> {
                    receive.onCommit(log::add).syncAsync();
                    log.add(channel.trySend(7));
                    log.add(Suspension.threadless());
                })
                .syncAsync();
        assertThat(log).containsExactly(true, true, 7);
    }

    @Test
    void aLongRelayCostsNoStackAndTheCallerRunsOnlyItsStart() {
        int length = 100_000;
        Channel<Integer> from = channel;
        for (int i = 0; i < length; i++) {
            Channel<Integer> to = Channel.buffered(1);
            from.receiveEvent().onCommit(log::add).onCommit(n -> to.send(n + 1)).syncAsync();
            from = to;
        }
        channel.trySend(0);
        assertThat(log.size()).isBetween(2, 1_000);
        while (clock.timers() > 0) {
            clock.advance(0);
        }
        assertThat(from.tryReceive()).containsExactly(length);
    }

    @Test
    void aCollectionDuringATurnLeavesItATurn() throws Exception {
        CompletableFuture<Boolean> threadless = receive.wrap(n -> {
                    assertCollected(List.of(new WeakReference<>(new Object())), this);
                    return Suspension.threadless();
                })
                .syncAsync();
        platform(() -> channel.trySend(1)).get();
        assertThat(threadless).isCompletedWithValue(true);
    }
}
