package dev.parley.events.task;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.events.ThrowingConsumer;
import dev.parley.events.ThrowingRunnable;
import dev.parley.events.Unit;
import dev.parley.handler.Suspension;
import dev.parley.handler.host.Coroutine;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import dev.parley.handler.host.TestHost;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

class ScopeTest {
    private final List<String> log = Collections.synchronizedList(new ArrayList<>());

    /** Runs a case for both kinds of scope: under many seeds, and with no host. */
    private void forBothKinds(ThrowingConsumer<Scope, Exception> test) throws Exception {
        for (Callable<Scope> kind : List.<Callable<Scope>>of(Scope::open, Scope::cooperative)) {
            Coroutine.Body body = () -> {
                log.clear();
                try (Scope scope = kind.call()) {
                    test.accept(scope);
                }
            };
            TestHost.explore(20, body);
            body.run();
        }
    }

    /** Starts a task that waits for ever, and waits until it has begun. */
    private static Task<Unit> startWaiter(Scope scope, ThrowingRunnable<?> cleanUp) throws InterruptedException {
        Channel<Unit> begun = Channel.buffered(1);
        Task<Unit> task = scope.run("waiter", () -> {
            try {
                begun.send(Unit.UNIT);
                Event.never().sync();
            } finally {
                cleanUp.run();
            }
        });
        begun.receive();
        return task;
    }

    private static Callable<Unit> failing(Exception failure) {
        return () -> {
            throw failure;
        };
    }

    @Test
    void joinWaitsForTasksAndThoseThatTheySpawn() throws Exception {
        forBothKinds(scope -> {
            scope.run(
                    "parent",
                    () -> scope.run("child", () -> {
                        Task.sleep(ofMillis(1));
                        log.add("child");
                    }));
            scope.join();
            assertThat(log).containsExactly("child");
            scope.run("second round", () -> log.add("again"));
            scope.join();
            assertThat(log).containsExactly("child", "again");
        });
    }

    @Test
    void theFirstFailureCancelsTheRestAndIsThrownWithTheOthersSuppressed() throws Exception {
        forBothKinds(scope -> {
            RuntimeException first = new IllegalStateException("first");
            RuntimeException second = new IllegalStateException("second");
            Task<Unit> quiet = startWaiter(scope, () -> {});
            startWaiter(scope, failing(second)::call);
            scope.spawn("first", failing(first));
            assertThatThrownBy(scope::join).isSameAs(first);
            assertThatThrownBy(scope::join).isSameAs(first);
            assertThat(first.getSuppressed()).containsExactly(second);
            assertThat(quiet.doneEvent().poll()).contains(new Outcome.Cancelled<>());
        });
    }

    @Test
    void closeCancelsWaitsThroughAnInterruptAndKeepsIt() throws Exception {
        forBothKinds(scope -> {
            startWaiter(
                    scope,
                    () -> Task.shielded(() -> {
                        Task.sleep(ofMillis(1));
                        log.add("cleaned up");
                    }));
            Thread.currentThread().interrupt();
            scope.close();
            assertThat(Thread.interrupted()).isTrue();
            assertThat(log).containsExactly("cleaned up");
            assertThatThrownBy(() -> scope.run("late", () -> {})).hasMessageContaining("closed");
        });
    }

    @Test
    void closeThrowsOnlyAFailureThatNobodySaw() throws Exception {
        forBothKinds(scope -> {
            IOException unseen = new IOException("unseen");
            RuntimeException seen = new IllegalStateException("seen");
            startWaiter(scope, failing(unseen)::call);
            assertThatThrownBy(scope.spawn("seen", failing(seen))::join).isSameAs(seen);
            assertThatThrownBy(scope::close)
                    .isInstanceOf(CompletionException.class)
                    .cause()
                    .isSameAs(unseen);
            assertThat(unseen.getSuppressed()).isEmpty();
        });
    }

    @Test
    void aCancelledScopeRunsNothingMore() throws Exception {
        forBothKinds(scope -> {
            startWaiter(scope, () -> scope.run("heir", () -> log.add("heir")));
            scope.cancel();
            scope.join();
            assertThat(log).isEmpty();
        });
    }

    @Test
    void aTaskMayNotJoinOrCloseItsOwnScope() throws Exception {
        forBothKinds(scope -> scope.run("selfish", () -> {
                    assertThatThrownBy(scope::join).hasMessageContaining("its own tasks");
                    assertThatThrownBy(scope::close).hasMessageContaining("its own tasks");
                })
                .join());
    }

    @Test
    void interruptingAJoinLeavesTheTasksAlone() throws Exception {
        forBothKinds(scope -> {
            Task<Unit> waiter = startWaiter(scope, () -> {});
            scope.run("heckler", Thread.currentThread()::interrupt);
            assertThatThrownBy(scope::join).isInstanceOf(InterruptedException.class);
            assertThat(waiter.doneEvent().sync(ofMillis(1))).isEmpty();
        });
    }

    @Test
    void cooperativeTasksRunOnlyDuringTheOwnersWaits() throws InterruptedException {
        int[] unguarded = {0};
        try (Scope scope = Scope.cooperative()) {
            Channel<Integer> numbers = Channel.rendezvous();
            for (int i = 0; i < 100; i++) {
                Task.run("adder", () -> numbers.forEach(n -> unguarded[0] += n));
            }
            assertThat(numbers.trySend(1)).isFalse();
            for (int i = 0; i < 10_000; i++) {
                numbers.send(1);
            }
        }
        assertThat(unguarded[0]).isEqualTo(10_000);
        assertThat(Suspension.handled()).isFalse();
    }

    @Test
    void aCooperativeScopeClosesWhereItCannotWait() {
        Task<Unit> unrun;
        try (Installed barrier = Host.forbidParking("event loop");
                Scope scope = Scope.cooperative()) {
            unrun = scope.run("unrun", () -> log.add("ran"));
        }
        assertThat(unrun.doneEvent().poll()).contains(new Outcome.Cancelled<>());
        assertThat(log).isEmpty();
    }

    @Test
    void raceReturnsTheFirstSuccessOnceTheRestHaveEnded() {
        TestHost.explore(20, () -> {
            log.clear();
            Object winner = Task.race(
                    failing(new IOException("early")),
                    () -> {
                        try {
                            return Event.timeout(ofSeconds(2)).as("slow").sync();
                        } finally {
                            log.add("slow ended");
                        }
                    },
                    () -> Event.timeout(ofSeconds(1)).as("quick").sync());
            assertThat(winner).isEqualTo("quick");
            assertThat(log).containsExactly("slow ended");
            assertThat(TestHost.now()).isEqualTo(ofSeconds(1));
        });
    }

    @Test
    void aRaceThatAllLoseThrowsTheFirstFailureWithTheRest() {
        RuntimeException first = new IllegalStateException("first");
        RuntimeException second = new IllegalStateException("second");
        TestHost.run(
                1,
                () -> assertThatThrownBy(() -> Task.race(
                                () -> Event.timeout(ofSeconds(1))
                                        .wrap(unit -> failing(second).call())
                                        .sync(),
                                failing(first)))
                        .isSameAs(first));
        assertThat(first.getSuppressed()).containsExactly(second);
        assertThatThrownBy(() -> Task.race(List.of())).isInstanceOf(IllegalArgumentException.class);
    }
}
