package dev.parley.events.task;

import static dev.parley.events.Event.always;
import static dev.parley.events.Event.never;
import static dev.parley.events.Unit.UNIT;
import static dev.parley.events.fixture.Throwing.raise;
import static dev.parley.events.fixture.Uncaught.reported;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.parley.events.Channel;
import dev.parley.events.Unit;
import dev.parley.events.fixture.Hosts;
import dev.parley.events.fixture.Uncaught;
import dev.parley.handler.Strand;
import dev.parley.handler.host.FrameHost;
import dev.parley.handler.host.TestHost;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(Uncaught.class)
class TaskTest {
    private static final int SEEDS = 10;

    private final Channel<Integer> channel = Channel.rendezvous("c");
    private final RuntimeException failure = new IllegalArgumentException("failure");

    /** On virtual time, every other task runs as far as it can first. */
    private static void settle() throws InterruptedException {
        Task.sleep(ofNanos(1));
    }

    @Test
    void aTaskIsANamedVirtualThreadWhoseResultEveryJoinGets() throws Exception {
        Task<Thread> task = Task.spawn("worker", Thread::currentThread);
        Thread thread = task.join();
        assertThat(thread.isVirtual()).isTrue();
        assertThat(thread.getName()).isEqualTo("worker");
        task.cancel();
        assertThat(task.join()).isSameAs(thread);
        assertThat(task.doneEvent().poll()).containsExactly(new Outcome.Success<>(thread));
        assertThat(Task.run("quiet", () -> {}).join()).isEqualTo(UNIT);
        assertThat(Task.spawn("empty", () -> null).join()).isNull();
    }

    @Test
    void aFailureArrivesAtOnceUnderALongTimeout() {
        TestHost.explore(SEEDS, () -> {
            Task<Object> task = Task.spawn("doomed", () -> raise(failure));
            assertThatThrownBy(() -> task.joinEvent().sync(ofSeconds(10))).isSameAs(failure);
            assertThat(TestHost.now()).isZero();
            assertThat(task.doneEvent().sync()).isEqualTo(new Outcome.Failed<>(failure));
        });
    }

    @Test
    void aCheckedFailureComesAsACauseAndATasksInterruptIsNotTheJoiners() {
        TestHost.run(1, () -> {
            for (Exception checked : List.of(new IOException(), new InterruptedException())) {
                assertThatThrownBy(Task.spawn("t", () -> raise(checked))::join)
                        .isInstanceOf(CompletionException.class)
                        .hasCauseReference(checked);
            }
            Error error = new Error();
            assertThatThrownBy(Task.spawn("t", () -> raise(error))::join).isSameAs(error);
        });
    }

    @Test
    void aFailureThatNobodyWaitsForGoesToTheUncaughtHandler() throws Exception {
        for (boolean watched : new boolean[] {true, false}) {
            AtomicReference<Thread> thread = new AtomicReference<>();
            Task<Object> task = Task.spawn("doomed", () -> {
                thread.set(Thread.currentThread());
                channel.receive();
                throw failure;
            });
            CompletableFuture<?> watcher = task.doneEvent().syncAsync();
            if (!watched) {
                watcher.cancel(false);
            }
            channel.send(1);
            thread.get().join();
            assertThat(reported()).isEqualTo(watched ? List.of() : List.of(failure));
            assertThatThrownBy(task::join).isSameAs(failure);
        }
    }

    @ParameterizedTest
    @EnumSource
    void cancellationReachesEachLaterBlockingCallButNoShieldedOne(Hosts host) throws Exception {
        host.run(() -> {
            Channel<Integer> ready = Channel.unbounded();
            List<Object> log = new ArrayList<>();
            Task<Unit> task = Task.run("victim", () -> {
                log.add(catchThrowable(
                                () -> channel.sendEvent(0).then(sent -> never()).sync())
                        .getClass());
                log.add(catchThrowable(() -> ready.send(1)).getMessage());
                log.add(List.of(
                        Strand.current().isCancelled(),
                        ready.trySend(2),
                        always(3).syncUninterruptibly()));
                log.add(Task.shielded(() -> Task.shielded(channel::receive) + channel.receive()));
                log.add(Thread.interrupted());
                always(4).sync();
            });
            channel.receive();
            task.cancel();
            channel.send(10);
            task.cancel();
            channel.send(20);
            assertThat(task.doneEvent().sync()).isEqualTo(new Outcome.Cancelled<>());
            assertThat(log)
                    .containsExactly(
                            InterruptedException.class,
                            "send(buffered channel) was interrupted: its task is cancelled",
                            List.of(true, true, 3),
                            30,
                            true);
            assertThatThrownBy(task::join)
                    .isInstanceOf(CancellationException.class)
                    .hasMessageStartingWith("task 'victim' was cancelled");
        });
    }

    @Test
    void aCancellationDuringAShieldTakesEffectAfterItButOtherInterruptsGetThrough() {
        TestHost.explore(SEEDS, () -> {
            Task<List<Object>> task = Task.spawn("shielded", () -> {
                List<Object> log = new ArrayList<>();
                Task.shielded(() -> {
                    log.addAll(List.of(channel.receive(), Strand.current().isCancelled()));
                    Thread.currentThread().interrupt();
                    log.add(catchThrowable(() -> Task.shielded(channel::receive))
                            .getMessage());
                });
                log.add(Thread.interrupted());
                return log;
            });
            settle();
            task.cancel();
            channel.send(1);
            assertThat(task.join()).containsExactly(1, false, "receive(c) was interrupted", true);
        });
    }

    @Test
    void aShieldLeavesAnUncancelledThreadsFlagAsItIs() {
        assertThat(Task.shielded(() -> Thread.currentThread().isInterrupted())).isFalse();
        assertThat(Thread.currentThread().isInterrupted()).isFalse();
        Thread.currentThread().interrupt();
        assertThat(Task.shielded(Thread::interrupted)).isTrue();
    }

    @Test
    void cancellationInterruptsPlainBlockingCode() throws Exception {
        CountDownLatch started = new CountDownLatch(1);
        Task<Unit> task = Task.run("sleeper", () -> {
            started.countDown();
            Thread.sleep(ofHours(1));
        });
        started.await();
        task.cancel();
        assertThat(task.doneEvent().sync()).isEqualTo(new Outcome.Cancelled<>());
    }

    @Test
    void aTaskCancelledBeforeItBeginsNeverRuns() {
        TestHost.run(1, () -> {
            Task<Object> task = Task.spawn("late", () -> raise(failure));
            task.cancel();
            assertThat(task.doneEvent().sync()).isEqualTo(new Outcome.Cancelled<>());
        });
    }

    @Test
    void onlyWhatStopsACancelledTaskCountsAsCancellation() {
        Exception hiding = new InterruptedException();
        hiding.addSuppressed(failure);
        Exception stoppedTwice = new InterruptedException();
        stoppedTwice.addSuppressed(new CancellationException());
        Exception circular = new Exception();
        circular.initCause(new Exception(circular));
        TestHost.run(1, () -> {
            for (Exception stop : List.of(
                    new InterruptedIOException(),
                    new ClosedByInterruptException(),
                    new CancellationException(),
                    new RuntimeException(new InterruptedException()),
                    stoppedTwice)) {
                assertThat(cancelledInto(stop)).isEqualTo(new Outcome.Cancelled<>());
                assertThat(Task.spawn("not cancelled", () -> raise(stop))
                                .doneEvent()
                                .sync())
                        .isEqualTo(new Outcome.Failed<>(stop));
            }
            for (Exception other : List.of(failure, hiding, circular)) {
                assertThat(cancelledInto(other)).isEqualTo(new Outcome.Failed<>(other));
            }
        });
    }

    private Outcome<Object> cancelledInto(Exception thrown) throws InterruptedException {
        Task<Object> task = Task.spawn("cancelled", () -> {
            catchThrowable(channel::receive);
            throw thrown;
        });
        settle();
        task.cancel();
        return task.doneEvent().sync();
    }

    @Test
    void aValueAndACancellationNeverBothWin() {
        Set<Boolean> outcomes = new HashSet<>();
        TestHost.explore(30, () -> {
            Task<Integer> receiver = Task.spawn("receiver", channel::receive);
            settle();
            Task<Boolean> sender = Task.spawn("sender", () -> channel.trySend(1));
            Task<Unit> canceller = Task.run("canceller", receiver::cancel);
            boolean sent = sender.join();
            canceller.join();
            assertThat(receiver.doneEvent().sync())
                    .isEqualTo(sent ? new Outcome.Success<>(1) : new Outcome.Cancelled<>());
            outcomes.add(sent);
        });
        assertThat(outcomes).containsOnly(true, false);
    }

    @Test
    void anInterruptJustAfterATimedReceiveCommitsStaysSetBesideTheValue() {
        TestHost.explore(SEEDS, () -> {
            AtomicReference<Strand> strand = new AtomicReference<>();
            Task<String> receiver = Task.spawn("receiver", () -> {
                strand.set(Strand.current());
                return channel.receiveEvent().sync(ofSeconds(1)) + " " + Thread.interrupted();
            });
            settle();
            channel.send(1);
            strand.get().interrupt();
            assertThat(receiver.join()).isEqualTo("Some(1) true");
        });
    }

    @Test
    void anUninterruptibleWaitUnderAHostStillShowsItsPendingInterrupt() {
        TestHost.run(1, () -> {
            AtomicReference<Strand> strand = new AtomicReference<>();
            Task<Boolean> waiter = Task.spawn("waiter", () -> {
                strand.set(Strand.current());
                Thread.currentThread().interrupt();
                channel.receiveEvent().syncUninterruptibly();
                return Thread.interrupted() && !Strand.current().isInterrupted();
            });
            settle();
            assertThat(strand.get().isInterrupted()).isTrue();
            channel.send(1);
            assertThat(waiter.join()).isTrue();
        });
    }

    @Test
    void closingTheHostCancelsItsTasksAndTakesNothing() {
        List<Task<?>> tasks = new ArrayList<>();
        List<String> log = new ArrayList<>();
        try (FrameHost host = FrameHost.open()) {
            tasks.add(Task.run("plain", () -> channel.send(1)));
            tasks.add(Task.spawn("choosing", channel.sendEvent(2).onAbort(() -> log.add("abort"))::sync));
            host.tick();
            tasks.add(Task.run("unbegun", () -> log.add("ran")));
        }
        assertThat(tasks)
                .allSatisfy(task -> assertThat(task.doneEvent().poll().get()).isEqualTo(new Outcome.Cancelled<>()));
        assertThat(log).containsExactly("abort");
        assertThat(channel.tryReceive()).isEmpty();
    }
}
