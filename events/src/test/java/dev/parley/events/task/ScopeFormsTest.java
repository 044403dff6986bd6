package dev.parley.events.task;

import static dev.parley.events.fixture.Conditions.assertCollected;
import static dev.parley.events.fixture.Conditions.awaitAsleep;
import static dev.parley.events.fixture.Running.platform;
import static dev.parley.events.fixture.Running.virtual;
import static dev.parley.events.fixture.Throwing.raise;
import static dev.parley.events.fixture.Uncaught.reported;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.parley.events.Channel;
import dev.parley.events.ChannelClosedException;
import dev.parley.events.Event;
import dev.parley.events.Receiver;
import dev.parley.events.Sender;
import dev.parley.events.fixture.Hosts;
import dev.parley.events.fixture.Running;
import dev.parley.events.fixture.Uncaught;
import dev.parley.handler.CannotSuspendException;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import dev.parley.handler.host.TestHost;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Producers, independent scopes, managers in scopes, and time limits. */
@ExtendWith(Uncaught.class)
class ScopeFormsTest {
    private final RuntimeException failure = new IllegalArgumentException("failure");
    private final Channel<Reply<Integer>> requests = Channel.rendezvous("requests");

    private Manager.Builder<Integer> counter(int failsAt) {
        return Manager.<Integer>of(
                        "counter",
                        1,
                        next -> requests.receiveEvent()
                                .wrap(reply -> next == failsAt ? raise(failure) : reply.send(next) ? next + 1 : next))
                .owning(requests);
    }

    @ParameterizedTest
    @EnumSource
    void aProducersChannelClosesWhenItReturns(Hosts host) throws Exception {
        List<Integer> seen = new ArrayList<>();
        host.run(() -> {
            try (Scope scope = Scope.open()) {
                Receiver<Integer> numbers = scope.produce("numbers", 1, out -> {
                    out.send(1);
                    out.sendEvent(2).sync();
                });
                numbers.forEach(seen::add);
            }
        });
        assertThat(seen).containsExactly(1, 2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nobodyTakesAFailedProducersValuesForAllOfThem(boolean closesItself) {
        AtomicInteger cleanEnds = new AtomicInteger();
        for (int round = 0; round < 1_000; round++) {
            IOException disk = new IOException("disk");
            assertThatThrownBy(() -> {
                        try (Scope scope = Scope.open()) {
                            Receiver<Integer> numbers = scope.produce("numbers", 0, out -> {
                                try (Sender<Integer> closed = closesItself ? out : null) {
                                    out.send(1);
                                    throw disk;
                                }
                            });
                            scope.run("writer", () -> {
                                numbers.forEach(value -> {});
                                cleanEnds.incrementAndGet();
                            });
                            scope.join();
                        }
                    })
                    .hasCauseReference(disk)
                    .hasNoSuppressedExceptions();
            assertThat(disk).hasNoSuppressedExceptions();
        }
        assertThat(cleanEnds).hasValue(0);
    }

    @Test
    void theOwnerGetsWhatWasBufferedAndThenTheFailureAndOthersItsCause() throws Exception {
        try (Scope scope = Scope.open()) {
            Receiver<Integer> numbers = scope.produce("numbers", 1, out -> {
                out.send(1);
                throw failure;
            });
            numbers.closedEvent().sync();
            assertThat(numbers.receive()).isOne();
            assertThatThrownBy(platform(numbers::receive)::get)
                    .isInstanceOf(ChannelClosedException.class)
                    .hasCauseReference(failure);
            assertThatThrownBy(numbers::receive).isSameAs(failure);
        }
    }

    @Test
    void aProducerThatIsCancelledFailsItsChannelEvenIfItNeverRan() throws Exception {
        List<Receiver<Integer>> channels = new ArrayList<>();
        try (Scope scope = Scope.open()) {
            channels.add(scope.produce("running", 0, out -> out.send(1)));
            scope.cancel();
            channels.add(scope.produce("unrun", 0, out -> {}));
            assertThatThrownBy(() -> scope.produce("bad", -1, out -> {}))
                    .hasMessageStartingWith("produce: the capacity");
        }
        assertThat(channels)
                .allSatisfy(channel -> assertThatThrownBy(() -> channel.forEach(value -> {}))
                        .hasCauseInstanceOf(CancellationException.class));
    }

    @Test
    void anIndependentTaskFailsAloneAndIsReportedUnlessJoined() throws Exception {
        Channel<Integer> work = Channel.rendezvous();
        RuntimeException joined = new IllegalStateException("joined");
        try (Scope scope = Scope.independent()) {
            Task<Integer> healthy = scope.spawn("healthy", work::receive);
            Receiver<Integer> failed = scope.produce("unjoined", 0, out -> raise(failure));
            assertThatThrownBy(scope.spawn("joined", () -> raise(joined))::join).isSameAs(joined);
            assertThatThrownBy(failed::receive).hasCauseReference(failure);
            work.send(1);
            scope.join();
            assertThat(healthy.join()).isOne();
        }
        assertThat(reported()).containsExactly(failure);
    }

    @Test
    void anIndependentScopeKeepsNothingOfAFailedTask() throws Exception {
        try (Scope scope = Scope.independent()) {
            var gone = List.of(new WeakReference<>(
                    catchThrowable(scope.spawn("bad", () -> raise(new IllegalStateException()))::join)));
            assertCollected(gone, scope);
        }
    }

    @Test
    void aCallInfersItsAnswerAndTheManagerEndsWithItsScope() throws Exception {
        Manager<Integer> manager;
        try (Scope scope = Scope.open()) {
            manager = counter(0).start(scope);
            int first = manager.call(requests, reply -> reply);
            assertThat(first).isOne();
        }
        assertThat(manager.doneEvent().poll()).containsExactly(new Outcome.Cancelled<>());
        assertThatThrownBy(() -> manager.call(requests)).isInstanceOf(ChannelClosedException.class);
    }

    @Test
    void aCallInfersItsAnswerFromARequestsConstructor() throws Exception {
        record Length(String text, Reply<Integer> reply) {}
        Channel<Length> lengths = Channel.rendezvous();
        try (Manager<Boolean> manager = Manager.of(
                        "ruler",
                        true,
                        any -> lengths.receiveEvent()
                                .wrap(asked -> asked.reply().send(asked.text().length())))
                .inline()) {
            int length = manager.call(lengths, reply -> new Length("four", reply));
            assertThat(length).isEqualTo(4);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aManagersFailureIsItsScopes(boolean ownerAsks) throws Exception {
        try (Scope scope = Scope.open()) {
            Manager<Integer> manager = counter(1).start(scope);
            Callable<Integer> ask = () -> manager.call(requests, reply -> reply);
            if (!ownerAsks) {
                scope.spawn("client", ask);
            }
            assertThatThrownBy(ownerAsks ? ask::call : Event.never()::sync).isSameAs(failure);
        }
        assertThatThrownBy(requests::tryReceive).hasCauseReference(failure);
    }

    @Test
    void aTimeLimitGivesTheResultOrTheFailureOrCancelsAndWaits() {
        TestHost.explore(20, () -> {
            List<String> log = new ArrayList<>();
            int result = Task.timeout(ofSeconds(2), Event.timeout(ofSeconds(1)).as(7)::sync);
            assertThat(result).isEqualTo(7);
            assertThatThrownBy(() -> Task.timeout(ofSeconds(2), () -> raise(failure)))
                    .isSameAs(failure);
            assertThatThrownBy(() -> Task.timeout(ofSeconds(2), Event.never().onAbort(() -> log.add("stopped"))::sync))
                    .isInstanceOf(TimeoutException.class)
                    .hasMessageContaining("PT2S");
            assertThat(log).containsExactly("stopped");
            assertThat(TestHost.now()).isEqualTo(ofSeconds(3));
        });
    }

    @Test
    void aTimeLimitThatRacesASendLosesNoValue() throws Exception {
        Channel<Integer> values = Channel.rendezvous();
        int count = 2_000;
        Running<Boolean> sender = virtual(() -> {
            for (int i = 0; i < count; i++) {
                values.send(i);
            }
            return true;
        });
        List<Integer> received = new ArrayList<>();
        for (int round = 0; !sender.future().isDone(); round++) {
            try {
                received.add(Task.timeout(ofNanos(round % 50 * 1_000L), values::receive));
            } catch (TimeoutException expected) {
                // Nothing was taken.
            }
        }
        assertThat(received).isEqualTo(IntStream.range(0, count).boxed().toList());
    }

    @Test
    void aTimeLimitPassesOnItsCallersCancellationAndStartsNothingWhereItCannotWait() {
        TestHost.explore(20, () -> {
            Task<Object> caller = Task.spawn("caller", () -> Task.timeout(ofHours(1), Event.never()::sync));
            Task.sleep(ofSeconds(1));
            caller.cancel();
            assertThat(caller.doneEvent().sync()).isEqualTo(new Outcome.Cancelled<>());
        });
        try (Installed barrier = Host.forbidParking("an event loop")) {
            assertThatThrownBy(() -> Task.timeout(ofHours(1), () -> raise(failure)))
                    .isInstanceOf(CannotSuspendException.class);
        }
    }

    @Test
    void aCancelEndsAWaitThatAFailureHasSparedSoFar() throws Exception {
        Channel<Integer> data = Channel.rendezvous();
        CompletableFuture<Thread> watcher = new CompletableFuture<>();
        CompletableFuture<Boolean> met = new CompletableFuture<>();
        try (Scope scope = Scope.open()) {
            Manager<Integer> manager = counter(1).start(scope);
            scope.run("watcher", () -> {
                watcher.complete(Thread.currentThread());
                Event.select(manager.doneEvent(), data.receiveEvent());
            });
            awaitAsleep(watcher.get());
            requests.closedEvent()
                    .onCommit(unit -> scope.cancel())
                    .onCommit(unit -> met.complete(data.trySend(1)))
                    .syncAsync();
            assertThatThrownBy(() -> manager.call(requests)).isSameAs(failure);
        }
        assertThat(met).isCompletedWithValue(false);
    }
}
