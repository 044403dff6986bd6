package dev.parley.events;

import static dev.parley.events.fixture.Conditions.assertCollected;
import static dev.parley.events.fixture.Throwing.raise;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.fixture.Running;
import dev.parley.events.fixture.Uncaught;
import dev.parley.handler.CannotSuspendException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No stage that is derived from an async sync's future swallows the sync's value. */
@ExtendWith(Uncaught.class)
class DerivedFutureTest {
    /** Each passes the value on through an executor. */
    private static final Map<String, BiFunction<CompletableFuture<Integer>, Executor, CompletableFuture<Integer>>>
            STAGES = Map.of(
                    "apply", (f, e) -> f.thenApplyAsync(v -> v, e),
                    "handle", (f, e) -> f.handleAsync((v, failure) -> v, e),
                    "whenComplete", (f, e) -> f.whenCompleteAsync((v, failure) -> {}, e),
                    "compose", (f, e) -> f.thenComposeAsync(CompletableFuture::completedFuture, e),
                    "combine", (f, e) -> f.thenCombineAsync(completedFuture(0), Integer::sum, e),
                    "either", (f, e) -> f.applyToEitherAsync(new CompletableFuture<>(), v -> v, e),
                    "chain",
                            (f, e) -> f.copy()
                                    .thenApplyAsync(v -> v, e)
                                    .thenApplyAsync(v -> v, e)
                                    .copy());

    private final Channel<Integer> channel = Channel.buffered(4);
    private final Queue<Runnable> executor = new ArrayDeque<>();

    static Stream<String> stages() {
        return STAGES.keySet().stream().sorted();
    }

    @ParameterizedTest
    @MethodSource("stages")
    void beforeTheCommitACancelWithdrawsTheSync(String stage) {
        CompletableFuture<Integer> derived = STAGES.get(stage).apply(receive(), executor::add);
        assertThat(derived.cancel(false)).isTrue();
        channel.trySend(1);
        assertThat(channel.size()).isOne();
    }

    @ParameterizedTest
    @MethodSource("stages")
    void whileTheValueIsInAnExecutorsQueueNothingElseCompletesTheStage(String stage) {
        CompletableFuture<Integer> early = STAGES.get(stage).apply(receive(), executor::add);
        channel.trySend(1);
        channel.trySend(2);
        CompletableFuture<Integer> late = STAGES.get(stage).apply(receive(), executor::add);

        while (!executor.isEmpty()) {
            for (CompletableFuture<Integer> derived : List.of(early, late)) {
                assertThat(derived.cancel(false)).isFalse();
                assertThat(derived.complete(9)).isFalse();
                assertThat(derived.completeExceptionally(new TimeoutException()))
                        .isFalse();
            }
            executor.remove().run();
        }

        assertThat(early).isCompletedWithValue(1);
        assertThat(late).isCompletedWithValue(2);
    }

    @ParameterizedTest
    @MethodSource("stages")
    void anExecutorThatRefusesLosesNothing(String stage) {
        CompletableFuture<Integer> derived = STAGES.get(stage).apply(receive(), task -> {
            throw new RejectedExecutionException();
        });
        channel.trySend(1);
        assertThat(derived).isCompletedWithValue(1);
    }

    @Test
    void everyWayToDeriveAStageIsCovered() throws Exception {
        Class<?> type = receive().getClass();
        for (Method method : CompletionStage.class.getMethods()) {
            if (method.getReturnType() == CompletionStage.class) {
                assertThat(type.getMethod(method.getName(), method.getParameterTypes())
                                .getDeclaringClass())
                        .as(method.toString())
                        .isEqualTo(type);
            }
        }
    }

    @Test
    void aTimeoutThatWasPutOffStillEndsAWaitForASlowFuture() {
        List<Integer> seen = new ArrayList<>();
        CompletableFuture<Integer> derived = receive()
                .thenComposeAsync(
                        value -> {
                            seen.add(value);
                            return new CompletableFuture<Integer>();
                        },
                        executor::add)
                .thenApply(value -> value);
        channel.trySend(1);
        assertThat(derived.completeExceptionally(new TimeoutException())).isFalse();

        executor.remove().run();

        assertThat(seen).containsExactly(1);
        assertThat(derived.exceptionNow()).isInstanceOf(TimeoutException.class);
    }

    @Test
    void theJdksTimeoutsWithdrawASyncAndEndAWaitForASlowFuture() {
        assertThatThrownBy(receive().thenApply(v -> v).orTimeout(1, MILLISECONDS)::join)
                .hasCauseInstanceOf(TimeoutException.class);
        assertThat(receive().completeOnTimeout(-1, 1, MILLISECONDS).join()).isEqualTo(-1);
        channel.trySend(1);
        channel.trySend(2);
        assertThat(channel.size()).isEqualTo(2);

        CompletableFuture<Integer> slow = new CompletableFuture<>();
        assertThatThrownBy(receive().thenCompose(v -> slow).orTimeout(1, MILLISECONDS)::join)
                .hasCauseInstanceOf(TimeoutException.class);
        assertThatThrownBy(receive().thenCombine(slow, Integer::sum).orTimeout(1, MILLISECONDS)::join)
                .hasCauseInstanceOf(TimeoutException.class);
    }

    @Test
    void aCancelReachesTheSyncThatAStageComposedOrCombined() {
        channel.trySend(1);
        assertThat(receive().thenCompose(first -> receive()).copy().cancel(false))
                .isTrue();
        assertThat(receive().thenCombine(receive(), Integer::sum).cancel(false)).isTrue();
        channel.trySend(2);
        assertThat(channel.size()).isOne();
    }

    @Test
    void theOtherSideOfAnEitherWithdrawsTheSyncUnlessThatHasCommitted() {
        assertThat(receive().applyToEither(completedFuture(9), v -> v)).isCompletedWithValue(9);
        assertThat(receive().runAfterEither(completedFuture("x"), () -> {})).isCompleted();
        channel.trySend(1);
        assertThat(channel.size()).isOne();

        CompletableFuture<Integer> either =
                channel.receiveEvent().syncAsync(executor::add).applyToEither(completedFuture(9), v -> v);
        executor.remove().run();
        assertThat(either).isCompletedWithValue(1);
    }

    @Test
    void futuresThatHoldNoValueCanBeCompletedFreely() {
        channel.trySend(1);
        assertThat(receive().newIncompleteFuture().complete("bare")).isTrue();

        CompletableFuture<Integer> forced = receive();
        forced.obtrudeValue(9);
        channel.trySend(2);
        assertThat(channel.tryReceive()).containsExactly(2);

        channel.close();
        assertThat(receive().exceptionallyAsync(failure -> 0, executor::add).cancel(false))
                .isTrue();
    }

    @Test
    void aStageThatWaitsForItselfCanBeCancelled() {
        List<CompletableFuture<Integer>> self = new ArrayList<>();
        self.add(receive().thenCompose(value -> self.getFirst()));
        channel.trySend(1);
        assertThat(self.getFirst().cancel(false)).isTrue();
    }

    @Test
    void aLongChainCostsNoStackAndKeepsNothingOnceDone() {
        CompletableFuture<Integer> tail = receive();
        var head = List.of(new WeakReference<>(tail));
        for (int i = 0; i < 20_000; i++) {
            tail = tail.thenApply(value -> value + 1);
        }
        channel.trySend(0);
        assertThat(tail).isCompletedWithValue(20_000);
        assertCollected(head, tail);
    }

    @Test
    void aTurnThatJoinsAPendingSyncIsRefusedRatherThanLeftHanging() {
        CompletableFuture<Integer> outer =
                receive().thenApply(value -> Event.always(value).syncAsync().join());
        channel.trySend(1);
        assertThat(outer.exceptionNow()).isInstanceOf(CannotSuspendException.class);
    }

    @Test
    void underRacingTimeoutsEachValueArrivesExactlyOnce() throws Exception {
        Channel<Integer> values = Channel.rendezvous();
        int count = 2_000;
        Running<Boolean> sender = Running.virtual(() -> {
            for (int i = 0; i < count; i++) {
                values.send(i);
            }
            return true;
        });
        List<Integer> received = new ArrayList<>();
        for (int round = 0; !sender.future().isDone(); round++) {
            received.add(values.receiveEvent()
                    .syncAsync()
                    .thenApplyAsync(value -> value, Thread::startVirtualThread)
                    .thenComposeAsync(CompletableFuture::completedFuture, Thread::startVirtualThread)
                    .completeOnTimeout(-1, round % 20, MICROSECONDS)
                    .join());
        }
        received.removeIf(value -> value == -1);
        assertThat(received).isEqualTo(IntStream.range(0, count).boxed().toList());
    }

    private CompletableFuture<Integer> receive() {
        return channel.receiveEvent().syncAsync();
    }

    @ParameterizedTest
    @ValueSource(strings = {"apply", "accept", "run"})
    void anEitherLeavesNothingOnTheSideThatLoses(String kind) {
        CompletableFuture<Integer> longLived = new CompletableFuture<>();
        for (int i = 0; i < 100; i++) {
            CompletableFuture<?> either = switch (kind) {
                case "apply" -> receive().applyToEither(longLived, value -> value);
                case "accept" -> receive().acceptEitherAsync(longLived, value -> {}, Runnable::run);
                default -> receive().runAfterEither(longLived, () -> {});
            };
            channel.trySend(i);
            assertThat(either).isCompleted();
        }
        assertThat(longLived.getNumberOfDependents()).isZero();
    }

    @Test
    void aValueThatAnExecutorDropsArrivesOnceSomebodyTriesToEndTheFuture() throws Exception {
        Executor dropping = work -> {};
        List<CompletableFuture<Integer>> futures = new ArrayList<>();
        STAGES.values().forEach(stage -> futures.add(stage.apply(receive(), dropping)));
        futures.add(channel.receiveEvent().syncAsync(dropping));
        futures.add(
                channel.receiveEvent().then(Event::always).syncAsync(dropping).copy());
        for (int i = 0; i < futures.size(); i++) {
            channel.send(i);
            futures.get(i).orTimeout(1, MILLISECONDS);
        }
        for (int i = 0; i < futures.size(); i++) {
            assertThat(futures.get(i).get(10, TimeUnit.SECONDS)).isEqualTo(i);
        }
    }

    @Test
    void anExecutorThatThrowsAnErrorLosesNothing() {
        CompletableFuture<Integer> sync =
                channel.receiveEvent().syncAsync(work -> raise(new OutOfMemoryError("no thread")));
        channel.trySend(1);
        assertThat(sync).isCompletedWithValue(1);
    }
}
