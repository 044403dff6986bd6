package dev.parley.events.hosts;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.parley.events.Channel;
import dev.parley.events.ChannelClosedException;
import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.task.Manager;
import dev.parley.events.task.Outcome;
import dev.parley.events.task.Scope;
import dev.parley.events.task.Task;
import dev.parley.handler.host.Coroutine;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.TestFailure;
import dev.parley.handler.host.TestHost;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class TestHostTest {
    private static final TestHost.Options NO_GRACE = TestHost.options().grace(Duration.ZERO);

    @Test
    void aSeedReplaysTheSameTraceAHundredTimes() {
        TestHost.Trace first = TestHost.run(7, TestHostTest::busyScene);
        assertThat(first.steps()).hasSizeBetween(50, 999);
        for (int i = 0; i < 100; i++) {
            assertThat(TestHost.run(7, TestHostTest::busyScene)).isEqualTo(first);
        }
        assertThat(TestHost.run(8, TestHostTest::busyScene).steps()).isNotEqualTo(first.steps());
    }

    /** Has choices, timers, a cooperative scope, a plain interrupt and a watched death. */
    private static void busyScene() throws InterruptedException {
        Channel<Integer> left = Channel.rendezvous("left");
        Channel<Integer> right = Channel.buffered(2, "right");
        Channel<Thread> threads = Channel.buffered(1, "threads");
        try (Scope scope = Scope.open()) {
            scope.run("victim", () -> {
                threads.send(Thread.currentThread());
                assertThatThrownBy(() -> Event.never().sync()).isInstanceOf(InterruptedException.class);
                left.send(-1);
            });
            scope.run("producers", () -> {
                try (Scope inner = Scope.cooperative()) {
                    for (int p = 0; p < 3; p++) {
                        inner.run("producer-" + p, () -> {
                            for (int i = 0; i < 8; i++) {
                                Event.select(left.sendEvent(i), right.sendEvent(i));
                                Task.sleep(ofMillis(i % 2));
                            }
                        });
                    }
                    inner.join();
                }
            });
            Thread victim = threads.receive();
            scope.run("mourner", () -> {
                Event.death(victim).sync();
                assertThat(victim.isAlive()).isFalse();
                right.send(-2);
            });
            for (int i = 0; i < 26; i++) {
                if (i == 5) {
                    victim.interrupt();
                }
                Event.select(left.receiveEvent(), right.receiveEvent());
            }
            scope.join();
        }
    }

    @Test
    void aPlainInterruptArrivesAtTheNextSyncHoweverMuchRealTimePasses() {
        for (long realMillis : new long[] {0, 50}) {
            TestHost.run(1, () -> {
                Channel<Integer> closedFirst = Channel.rendezvous();
                Task<Integer> first = interruptedReceiver(closedFirst, realMillis);
                closedFirst.close();
                assertThatThrownBy(first::join).isInstanceOf(ChannelClosedException.class);

                Channel<Integer> syncedFirst = Channel.rendezvous();
                Task<Integer> second = interruptedReceiver(syncedFirst, realMillis);
                assertThat(syncedFirst.trySend(1)).isFalse();
                assertThatThrownBy(second::join).hasCauseInstanceOf(InterruptedException.class);
            });
        }
    }

    private static Task<Integer> interruptedReceiver(Channel<Integer> channel, long realMillis)
            throws InterruptedException {
        AtomicReference<Thread> thread = new AtomicReference<>();
        Task<Integer> receiver = Task.spawn("receiver", () -> {
            thread.set(Thread.currentThread());
            return channel.receive();
        });
        Task.sleep(ofNanos(1));
        thread.get().interrupt();
        // Gives the receiver's thread its chance to act on the interrupt, which it must not take.
        Thread.sleep(realMillis);
        return receiver;
    }

    @Test
    void exploreFindsALostUpdateBetweenTwoSyncsThatNeverWait() {
        Coroutine.Body body = () -> {
            int[] balance = {0};
            Channel<Integer> audit = Channel.unbounded("audit");
            try (Scope scope = Scope.open()) {
                for (String teller : List.of("one", "two")) {
                    scope.run(teller, () -> {
                        int seen = balance[0];
                        audit.send(seen);
                        balance[0] = seen + 1;
                    });
                }
                scope.join();
            }
            assertThat(balance[0]).isEqualTo(2);
        };
        TestFailure found = catchThrowableOfType(TestFailure.class, () -> TestHost.explore(100, body));
        assertThat(found.kind()).isEqualTo(TestFailure.Kind.FAILED);
        assertThat(found)
                .hasCauseInstanceOf(AssertionError.class)
                .hasMessageContainingAll("Seed " + found.seed(), "'one' send(audit)", "'two' send(audit)");
        assertThatThrownBy(() -> TestHost.run(found.seed(), body)).hasMessage(found.getMessage());
    }

    @Test
    void exploreFindsADeadlockAndSaysWhoWaitsForWhatAndWhere() {
        TestFailure found = catchThrowableOfType(
                TestFailure.class,
                () -> NO_GRACE.explore(100, () -> {
                    Channel<Unit> knife = Channel.buffered(1, "knife");
                    Channel<Unit> fork = Channel.buffered(1, "fork");
                    try (Scope scope = Scope.open()) {
                        scope.run("left-handed", () -> eat(fork, knife));
                        scope.run("right-handed", () -> eat(knife, fork));
                        scope.join();
                    }
                }));
        assertThat(found.kind()).isEqualTo(TestFailure.Kind.DEADLOCK);
        assertThat(found)
                .hasMessageContainingAll(
                        "'left-handed' waits in send(knife)",
                        "'right-handed' waits in send(fork)",
                        "'main' waits in end of the scope's tasks",
                        "TestHostTest.eat(TestHostTest.java:");
    }

    private static void eat(Channel<Unit> first, Channel<Unit> second) throws InterruptedException {
        first.send(Unit.UNIT);
        second.send(Unit.UNIT);
        second.receive();
        first.receive();
    }

    @Test
    void aDeadlockReportReachesIntoCooperativeScopesAndUnwindsThem() {
        List<String> unwound = new ArrayList<>();
        assertThatThrownBy(() -> NO_GRACE.run(1, () -> {
                    Scope neverClosed = Scope.cooperative();
                    neverClosed.run("inner", () -> {
                        try {
                            Channel.rendezvous("silence").receive();
                        } finally {
                            unwound.add("inner");
                        }
                    });
                    neverClosed.join();
                }))
                .hasMessageContaining("'inner' waits in receive(silence)");
        assertThat(unwound).containsExactly("inner");
    }

    @Test
    void reportsTasksLeftRunningButNotThoseThatAreAboutToEnd() {
        TestFailure found = catchThrowableOfType(
                TestFailure.class, () -> TestHost.run(1, () -> Task.run("idler", () -> Task.sleep(ofHours(1)))));
        assertThat(found.kind()).isEqualTo(TestFailure.Kind.LEFT_RUNNING);
        assertThat(found).hasMessageContaining("'idler' waits in timeout(PT1H)");
        TestHost.explore(10, () -> {
            Task<Unit> idler = Task.run("idler", () -> Task.sleep(ofHours(1)));
            Task.sleep(ofNanos(1));
            idler.cancel();
        });
    }

    @Test
    void reportsARunThatNeverEnds() {
        Coroutine.Body ticking = () -> {
            while (true) {
                Task.sleep(ofSeconds(1));
            }
        };
        Coroutine.Body spinningInAScope = () -> {
            try (Scope scope = Scope.cooperative()) {
                scope.run("spinner", () -> {
                    while (true) {
                        Event.always(1).sync();
                    }
                });
                scope.join();
            }
        };
        for (Coroutine.Body body : List.of(ticking, spinningInAScope)) {
            assertThatThrownBy(() -> TestHost.options().maxSteps(500).run(1, body))
                    .isInstanceOfSatisfying(
                            TestFailure.class, f -> assertThat(f.kind()).isEqualTo(TestFailure.Kind.ENDLESS))
                    .hasMessageContaining("500 steps");
        }
    }

    @Test
    void reportsATaskThatBlocksOnSomethingElse() {
        assertThatThrownBy(() -> TestHost.options().patience(ofMillis(200)).run(1, new CountDownLatch(1)::await))
                .isInstanceOf(TestFailure.class)
                .hasMessageContaining("without a sync");
    }

    @Test
    void aFailureFailsTheRunUnlessSomebodyJoinsSoonerOrLater() {
        IllegalStateException boom = new IllegalStateException("boom");
        Callable<Unit> failing = () -> {
            throw boom;
        };
        assertThatThrownBy(() -> TestHost.run(1, () -> Task.spawn("bad", failing)))
                .isInstanceOf(TestFailure.class)
                .cause()
                .isSameAs(boom);
        TestHost.explore(
                10, () -> assertThatThrownBy(Task.spawn("bad", failing)::join).isSameAs(boom));
    }

    @Test
    void aManagersFailureIsHeardByALateWatcher() {
        IllegalStateException boom = new IllegalStateException("boom");
        TestHost.run(1, () -> {
            Manager<Integer> manager = Manager.start("bad", 0, state -> {
                throw boom;
            });
            Task.sleep(ofHours(1));
            assertThat(manager.doneEvent().sync()).isEqualTo(new Outcome.Failed<>(boom));
        });
    }

    @Test
    void timersFireInOrderOnVirtualTime() {
        List<Duration> woken = new ArrayList<>();
        TestHost.Trace trace = TestHost.run(1, () -> {
            try (Scope scope = Scope.open()) {
                for (int hours : new int[] {3, 1, 2}) {
                    scope.run("sleeper", () -> {
                        Task.sleep(ofHours(hours));
                        woken.add(TestHost.now());
                    });
                }
                scope.join();
            }
        });
        assertThat(woken).containsExactly(ofHours(1), ofHours(2), ofHours(3));
        assertThat(trace.elapsed()).isEqualTo(ofHours(3));
    }

    @Test
    void theClockStandsStillForAFutureAndForAThread() {
        TestHost.options().grace(ofSeconds(30)).run(1, () -> {
            CompletableFuture<String> slow =
                    new CompletableFuture<String>().completeOnTimeout("real", 20, TimeUnit.MILLISECONDS);
            assertThat(Event.from(slow).sync(ofNanos(1))).contains("real");
            CompletableFuture<String> later =
                    new CompletableFuture<String>().completeOnTimeout("", 20, TimeUnit.MILLISECONDS);
            assertThat(Event.death(Thread.startVirtualThread(later::join)).sync(ofNanos(1)))
                    .isNotEmpty();
            assertThat(TestHost.now()).isZero();
        });
    }

    @Test
    void aWaitOnTheOutsideHoldsTheClockBackOnlyOnce() {
        TestHost.Trace trace = TestHost.options().grace(ofMillis(100)).run(1, () -> {
            try (Scope scope = Scope.open()) {
                scope.run("hopeful", () -> Event.from(new CompletableFuture<>()).sync());
                for (int i = 0; i < 1000; i++) {
                    Task.sleep(ofSeconds(1));
                }
            }
        });
        assertThat(trace.elapsed()).isEqualTo(ofSeconds(1000));
    }

    @Test
    void anInlineManagerGetsItsOverflowTurnsAndOutlivesTheRun() throws InterruptedException {
        AtomicReference<Manager<Integer>> late = new AtomicReference<>();
        TestHost.run(1, () -> {
            Manager<Integer> counter = Manager.of("counter", 0, n -> Event.always(n + 1))
                    .until(n -> n == 2000)
                    .inline();
            assertThat(counter.doneEvent().sync()).isEqualTo(new Outcome.Success<>(2000));
            late.set(Manager.of(
                            "late",
                            0,
                            n -> Event.timeout(ofMillis(n < 2 ? 1 : 0)).as(n + 1))
                    .until(n -> n == 2000)
                    .inline());
        });
        assertThat(late.get().doneEvent().sync()).isEqualTo(new Outcome.Success<>(2000));
    }

    @Test
    void aCoroutineInsideATaskMayWait() {
        TestHost.explore(10, () -> {
            Channel<Integer> numbers = Channel.rendezvous();
            Task.run("feeder", () -> numbers.send(5));
            int[] got = {0};
            Host.create(() -> got[0] = numbers.receive()).resume();
            assertThat(got[0]).isEqualTo(5);
        });
    }

    @Test
    void refusesBadArguments() {
        assertThatThrownBy(() -> TestHost.explore(0, () -> {})).hasMessageContaining("must be positive");
        assertThatThrownBy(() -> TestHost.options().maxSteps(-1)).hasMessageContaining("maxSteps");
        assertThatThrownBy(() -> TestHost.run(1, null)).hasMessageContaining("body");
    }
}
