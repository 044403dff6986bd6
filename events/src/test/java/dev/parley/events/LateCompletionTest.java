package dev.parley.events;

import static dev.parley.events.Event.always;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Completions from outside that come just too late to withdraw a sync, at moments set up here by hand. */
class LateCompletionTest {
    private final Channel<String> channel = Channel.rendezvous();
    private final Queue<Runnable> executor = new ArrayDeque<>();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCancelDuringTheWrapsTakesEffectOnceTheResultHasPassed(boolean fails) {
        CompletableFuture<String> sync = channel.receiveEvent().syncAsync(executor::add);
        CompletableFuture<String> stuck =
                sync.handle((value, failure) -> "").thenCompose(any -> new CompletableFuture<>());
        if (fails) {
            channel.fail(new IOException());
        } else {
            channel.trySend("a");
        }
        assertThat(stuck.cancel(false)).isFalse();
        executor.remove().run();
        assertThat(stuck).isCancelled();
        assertThat(sync).isNotCancelled();
    }

    @Test
    void aCancelWhileAStageIsQueuedTakesEffectOnceThatHasRun() {
        CompletableFuture<String> queued = Event.always("a").syncAsync().thenApplyAsync(value -> value, executor::add);
        CompletableFuture<String> stuck = queued.thenCompose(any -> new CompletableFuture<>());
        assertThat(stuck.cancel(false)).isFalse();
        executor.remove().run();
        assertThat(queued).isCompletedWithValue("a");
        assertThat(stuck).isCancelled();
    }

    @Test
    void aCancelThatWaitsForAFunctionWhichNeverRunsStillTakesEffect() {
        CompletableFuture<String> sync = channel.receiveEvent().syncAsync();
        CompletableFuture<String> stuck = sync.thenCompose(CompletableFuture::completedFuture)
                .exceptionallyCompose(failure -> new CompletableFuture<>());
        sync.whenComplete((value, failure) -> stuck.cancel(false));
        channel.fail(new IOException());
        assertThat(stuck).isCancelled();
    }

    @Test
    void aWithdrawalForOneDerivedFutureCancelsTheSyncsOwnAndLetsOthersBeCompleted() {
        CompletableFuture<String> sync = channel.receiveEvent().syncAsync();
        CompletableFuture<String> first = sync.copy();
        CompletableFuture<String> second = sync.copy();
        first.thenRun(() -> second.complete("second"));
        assertThat(first.complete("first")).isTrue();
        assertThat(second).isCompletedWithValue("second");
        assertThat(sync).isCancelled();
    }

    @Test
    void aValueThatArrivesWhileACancelLooksUpstreamIsNotStranded() {
        CompletableFuture<String> other = Event.<String>never().syncAsync();
        other.whenComplete((value, failure) -> channel.trySend("a"));
        CompletableFuture<String> inner = channel.receiveEvent()
                .syncAsync()
                .thenCombine(other, String::concat)
                .exceptionally(failure -> "handled")
                .thenApplyAsync(value -> value, executor::add);
        CompletableFuture<String> outer = Event.always("").syncAsync().thenCompose(any -> inner);
        assertThat(outer.cancel(false)).isFalse();
        executor.remove().run();
        assertThat(outer).isCompletedWithValue("handled");
    }

    @Test
    void aCompletionThatLosesAtTheLastMomentSaysSo() {
        List<Predicate<CompletableFuture<String>>> attempts = List.of(
                future -> future.cancel(false),
                future -> future.complete("late"),
                future -> future.completeExceptionally(new IOException()));
        for (Predicate<CompletableFuture<String>> attempt : attempts) {
            CompletableFuture<String> foreign = new CompletableFuture<>() {
                @Override
                public boolean isDone() {
                    return !complete("just in time");
                }
            };
            CompletableFuture<String> future = Event.always("").syncAsync().thenCompose(any -> foreign);
            assertThat(attempt.test(future)).isFalse();
            assertThat(future).isCompletedWithValue("just in time");
        }
    }

    @Test
    void cancellingAFutureWithdrawsItsSyncOnTheSpotEvenInsideATurn() {
        CompletableFuture<String> waiting = channel.receiveEvent().syncAsync();
        assertThat(always(1).wrap(one -> waiting.cancel(false)).syncAsync()).isCompletedWithValue(true);
        assertThat(channel.trySend("unwanted")).isFalse();
    }

    @Test
    void obtrudingWithdrawsAWaitingSyncAndOverwritesAFinishedOne() {
        RuntimeException failure = new IllegalStateException("obtruded");
        CompletableFuture<String> future = channel.receiveEvent().syncAsync();
        future.obtrudeValue("one");
        assertThat(channel.trySend("unwanted")).isFalse();
        future.obtrudeValue("two");
        assertThat(future).isCompletedWithValue("two");
        future.obtrudeException(failure);
        assertThatThrownBy(future::join).hasCause(failure);
    }
}
