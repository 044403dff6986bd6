package dev.parley.events.task;

import static dev.parley.events.Unit.UNIT;
import static dev.parley.events.fixture.Conditions.awaitAsleep;
import static dev.parley.events.fixture.Throwing.raise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.fixture.Uncaught;
import dev.parley.events.sync.IVar;
import dev.parley.events.sync.MVar;
import dev.parley.handler.Resume;
import dev.parley.handler.Suspension;
import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cancellation is one step. These run on real threads, where the test host would hide the races. */
@ExtendWith(Uncaught.class)
class CancellationTest {
    private static final int ROUNDS = 500;

    /** Starts a task, and gives it back as it is about to run its body, or else once that sleeps. */
    private static <T> Task<T> started(Scope scope, boolean asleep, Callable<T> body) throws Exception {
        CompletableFuture<Thread> thread = new CompletableFuture<>();
        Task<T> task = scope.spawn("victim", () -> {
            thread.complete(Thread.currentThread());
            return body.call();
        });
        while (!thread.isDone()) {
            Thread.yield();
        }
        if (asleep) {
            awaitAsleep(thread.get());
        }
        return task;
    }

    /** A way to wait, and a way to try to commit that wait. */
    private record Meeting(Callable<?> waiter, BooleanSupplier partner) {}

    private static Meeting meeting(String kind) {
        Channel<Integer> channel = Channel.rendezvous();
        MVar<Integer> box = MVar.empty();
        Channel<Integer> buffer = Channel.buffered(1);
        return switch (kind) {
            case "receive" -> new Meeting(channel::receive, () -> channel.trySend(1));
            case "send" ->
                new Meeting(
                        channel.sendEvent(1)::sync, () -> channel.tryReceive().isDefined());
            case "buffer" -> new Meeting(buffer::receive, () -> buffer.trySend(1) && buffer.size() == 0);
            case "choice" ->
                new Meeting(Event.choose(channel.receiveEvent(), box.takeEvent())::sync, () -> channel.trySend(1));
            case "box" ->
                new Meeting(box::take, () -> box.tryPut(1) && box.tryRead().isEmpty());
            default -> new Meeting(() -> Task.race(channel::receive), () -> channel.trySend(1));
        };
    }

    @ParameterizedTest
    @ValueSource(strings = {"receive", "send", "buffer", "choice", "box", "inner scope"})
    void onceCancelHasReturnedTheTaskCommitsNothing(String kind) throws Exception {
        for (int round = 0; round < 4 * ROUNDS; round++) {
            Meeting meeting = meeting(kind);
            try (Scope scope = Scope.open()) {
                Task<?> task = started(scope, round % 8 == 0, meeting.waiter());
                for (int spins = round % 64; spins > 0; spins--) {
                    Thread.onSpinWait();
                }
                task.cancel();
                assertThat(meeting.partner().getAsBoolean())
                        .as("met in round " + round)
                        .isFalse();
                assertThat(task.doneEvent().sync()).isInstanceOf(Outcome.Cancelled.class);
            }
        }
    }

    @Test
    void aLibrarysWaitIsUnsubscribedByTheTimeThatCancelReturns() throws Exception {
        for (int round = 0; round < ROUNDS; round++) {
            AtomicReference<Resume<Integer>> resume = new AtomicReference<>();
            try (Scope scope = Scope.open()) {
                started(
                                scope,
                                true,
                                () -> Suspension.<Integer>suspend("callback", (given, context) -> {
                                    resume.set(given);
                                    return () -> true;
                                }))
                        .cancel();
                assertThat(resume.get().resume(1)).isFalse();
            }
        }
    }

    @Test
    void aScopeInWhichOneTaskJoinsAnotherClosesQuietly() throws Exception {
        for (int round = 0; round < ROUNDS; round++) {
            Task<?> joiner;
            try (Scope scope = Scope.open()) {
                joiner = started(scope, round % 2 == 0, started(scope, false, Event.never()::sync)::join);
            }
            assertThat(joiner.doneEvent().sync()).isInstanceOf(Outcome.Cancelled.class);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noTaskSeesAnothersCleanUpBeforeItIsCancelledItself(boolean inInnerScope) throws Exception {
        AtomicInteger cleanEnds = new AtomicInteger();
        for (int round = 0; round < ROUNDS; round++) {
            Channel<Integer> channel = Channel.rendezvous();
            Callable<Integer> reader = () -> {
                channel.forEach(value -> {});
                return cleanEnds.incrementAndGet();
            };
            try (Scope scope = Scope.open()) {
                started(scope, false, () -> {
                    try (channel) {
                        while (true) {
                            Event.always(1).sync();
                            Thread.yield();
                        }
                    }
                });
                started(scope, round % 2 == 0, inInnerScope ? () -> Task.race(reader) : reader);
            }
        }
        assertThat(cleanEnds).hasValue(0);
    }

    @Test
    void aTaskThatAWaitHasToldIsNotInterruptedAgainInItsCleanUp() throws Exception {
        for (int round = 0; round < ROUNDS; round++) {
            CountDownLatch cancelReturned = new CountDownLatch(1);
            try (Scope scope = Scope.open()) {
                Task<Boolean> task = started(scope, false, () -> {
                    catchThrowable(Channel.rendezvous()::receive);
                    return cancelReturned.await(1, TimeUnit.MINUTES);
                });
                task.cancel();
                cancelReturned.countDown();
                assertThat(task.join()).isTrue();
            }
        }
    }

    @Test
    void aScopeThatWasOpenedInsideAShieldIsNotCancelledWithItsOwner() throws Exception {
        Channel<Integer> jobs = Channel.buffered(1);
        try (Scope scope = Scope.open()) {
            Task<Integer> owner = started(scope, true, () -> {
                try (Scope inner = Task.shielded(() -> Scope.open())) {
                    Task<Integer> worker = inner.spawn("worker", jobs::receive);
                    catchThrowable(Event.never()::sync);
                    return Task.shielded(() -> worker.join());
                }
            });
            owner.cancel();
            jobs.send(7);
            assertThat(owner.join()).isEqualTo(7);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"accept", "read", "datagram", "read, and then a flush"})
    void aTaskThatIsCancelledInASocketIsCancelled(String call) throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 1, loopback);
                Socket client = new Socket(loopback, server.getLocalPort());
                Socket accepted = server.accept();
                DatagramSocket datagrams = new DatagramSocket(0, loopback);
                Scope scope = Scope.open()) {
            Task<Object> task = started(scope, true, () -> {
                switch (call) {
                    case "accept" -> server.accept();
                    case "read" -> client.getInputStream().read();
                    case "datagram" -> datagrams.receive(new DatagramPacket(new byte[1], 1));
                    default -> {
                        try (OutputStream out = new BufferedOutputStream(client.getOutputStream())) {
                            out.write(1);
                            client.getInputStream().read();
                        }
                    }
                }
                return accepted;
            });
            task.cancel();
            assertThat(task.doneEvent().sync()).isEqualTo(new Outcome.Cancelled<>());
        }
    }

    @Test
    void aCleanUpThatReallyFailsIsAFailure() throws Exception {
        for (Exception real :
                List.of(new SocketException("Broken pipe"), new SocketTimeoutException("Read timed out"))) {
            Scope scope = Scope.open();
            started(scope, true, () -> {
                catchThrowable(Event.never()::sync);
                throw real;
            });
            assertThatThrownBy(scope::close).hasCauseReference(real);
        }
    }

    @Test
    void aFailureThatLooksLikeAStopIsNotLostOnItsWayThroughACancelledTask() throws Exception {
        CancellationException real = new CancellationException("somebody else's future");
        IVar<Unit> go = new IVar<>();
        try (Scope scope = Scope.open()) {
            Task<Object> bad = scope.spawn(
                    "bad", () -> go.readEvent().wrap(unit -> raise(real)).sync());
            Task<Object> joiner = started(scope, true, bad::join);
            go.put(UNIT);
            assertThat(joiner.doneEvent().syncUninterruptibly()).isEqualTo(new Outcome.Failed<>(real));
        }
    }
}
