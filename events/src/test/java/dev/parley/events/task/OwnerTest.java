package dev.parley.events.task;

import static dev.parley.events.fixture.Throwing.raise;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.parley.events.Channel;
import dev.parley.events.ChannelClosedException;
import dev.parley.events.Event;
import dev.parley.events.fixture.Hosts;
import dev.parley.events.fixture.Uncaught;
import dev.parley.events.sync.EventSemaphore;
import dev.parley.events.sync.IVar;
import dev.parley.handler.Suspension;
import dev.parley.handler.host.TestHost;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A scope's failure reaches its owner, once. */
@ExtendWith(Uncaught.class)
class OwnerTest {
    private final RuntimeException failure = new IllegalArgumentException("failure");
    private final Channel<Integer> channel = Channel.rendezvous("out");

    /** Lets a task fail, and returns once it has ended, without hearing of it. */
    private Task<Object> failUnheard(Scope scope) {
        CompletableFuture<Thread> thread = new CompletableFuture<>();
        Task<Object> task = scope.spawn("bad", () -> {
            thread.complete(Thread.currentThread());
            throw failure;
        });
        Event.death(thread.join()).syncUninterruptibly();
        return task;
    }

    @ParameterizedTest
    @EnumSource
    void theOwnersPresentWaitThrowsIt(Hosts host) throws Exception {
        List<Integer> seen = new ArrayList<>();
        host.run(() -> {
            try (Scope scope = Scope.open()) {
                scope.run("producer", () -> {
                    channel.send(1);
                    throw failure;
                });
                assertThatThrownBy(() -> channel.forEach(seen::add)).isSameAs(failure);
            }
        });
        assertThat(seen).containsExactly(1);
        assertThat(channel.trySend(2)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sleep", "semaphore", "library", "inner join", "closed channel"})
    void soDoesItsNextWaitOfAnyKind(String kind) throws Exception {
        try (Scope scope = Scope.open();
                Scope inner = Scope.open()) {
            inner.run("idle", Event.never()::sync);
            channel.close();
            failUnheard(scope);
            assertThatThrownBy(() -> {
                        switch (kind) {
                            case "sleep" -> Task.sleep(ofHours(1));
                            case "semaphore" -> new EventSemaphore(0).acquire();
                            case "library" -> Suspension.suspend("callback", (resume, context) -> () -> true);
                            case "inner join" -> inner.join();
                            default -> channel.forEach(value -> {});
                        }
                    })
                    .isSameAs(failure);
            Task.sleep(ofMillis(1));
        }
    }

    @Test
    void itComesUpThroughTheScopesOfTasks() {
        assertThatThrownBy(() -> nest(3)).isSameAs(failure).hasNoSuppressedExceptions();
    }

    private void nest(int depth) throws InterruptedException {
        if (depth == 0) {
            throw failure;
        }
        try (Scope scope = Scope.open()) {
            scope.run("level " + depth, () -> nest(depth - 1));
            channel.receive();
        }
    }

    @Test
    void aWaitThatIsReadyOrWatchesTheTaskGoesFirst() throws Exception {
        Channel<Integer> full = Channel.buffered(1);
        try (Scope scope = Scope.open()) {
            Task<Object> bad = failUnheard(scope);
            full.send(1);
            assertThat(Event.select(full.receiveEvent(), channel.receiveEvent()))
                    .isOne();
            assertThat(bad.doneEvent().sync()).isEqualTo(new Outcome.Failed<>(failure));
            Task.sleep(ofMillis(1));
        }
    }

    @Test
    void aWatcherWinsTheRaceWithTheFailureAndWithTheSiblingsThatItCancels() throws Exception {
        for (int round = 0; round < 2_000; round++) {
            RuntimeException fresh = new IllegalStateException();
            try (Scope scope = Scope.open()) {
                Task<Object> slow = scope.spawn("slow", Event.never()::sync);
                Task<Object> bad = scope.spawn("bad", () -> raise(fresh));
                assertThat(Event.prioritize(bad.doneEvent(), slow.doneEvent()).sync())
                        .isEqualTo(new Outcome.Failed<>(fresh));
            }
        }
    }

    @Test
    void aShieldAnUninterruptibleWaitAndABorrowedThreadPutItOff() throws Exception {
        try (Scope scope = Scope.open()) {
            failUnheard(scope);
            Task.shielded(() -> Task.sleep(ofMillis(1)));
            Event.timeout(ofMillis(1)).syncUninterruptibly();
            channel.close();
            assertThat(Event.always(1)
                            .wrap(one -> channel.receive())
                            .syncAsync()
                            .exceptionNow())
                    .isInstanceOf(ChannelClosedException.class);
            assertThatThrownBy(Event.never()::sync).isSameAs(failure);
        }
    }

    @Test
    void aScopeInsideAShieldStillReachesItsOwner() {
        assertThatThrownBy(() -> Task.shielded(() -> nest(1))).isSameAs(failure);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void joiningATaskThatTheFailureCancelledThrowsTheFailure(boolean longAfter) throws Exception {
        try (Scope scope = Scope.open()) {
            Task<Integer> slow = scope.spawn("slow", channel::receive);
            scope.spawn("bad", () -> raise(failure));
            if (longAfter) {
                slow.doneEvent().syncUninterruptibly();
            }
            assertThatThrownBy(slow::join).isSameAs(failure);
            assertThatThrownBy(slow::join).isInstanceOf(CancellationException.class);
        }
    }

    @Test
    void theFailureNamesItsTaskOnOneLineAndShowsWhereItWasAwaited() {
        Task<Object> task = Task.spawn("price\nforged", () -> raise(failure));
        assertThatThrownBy(() -> awaitThePrice(task))
                .isSameAs(failure)
                .hasNoSuppressedExceptions()
                .hasNoCause();
        int frames = failure.getStackTrace().length;
        assertThatThrownBy(task::join)
                .hasStackTraceContaining("(task 'price forged' failed, and was awaited here)")
                .hasStackTraceContaining("awaitThePrice");
        assertThat(failure.getStackTrace()).hasSize(frames);
    }

    private static void awaitThePrice(Task<?> task) throws InterruptedException {
        task.join();
    }

    @Test
    void soDoesOneThatEndsAnotherWait() {
        assertThatThrownBy(() -> nest(2))
                .hasStackTraceContaining("task 'level 1' failed")
                .hasStackTraceContaining("task 'level 2' failed")
                .hasStackTraceContaining("OwnerTest.nest");
    }

    @ParameterizedTest
    @ValueSource(strings = {"scope.join", "task.join", "another wait"})
    void aFailureThatASiblingWrapsMakesNoCycleAndLosesNoWords(String how) {
        TestHost.explore(20, () -> {
            RuntimeException first = new IllegalStateException("first");
            Throwable thrown = catchThrowable(() -> {
                try (Scope scope = Scope.open()) {
                    Task<Object> bad =
                            scope.spawn("bad", Event.timeout(ofSeconds(1)).wrap(unit -> raise(first))::sync);
                    scope.spawn(
                            "wrapper",
                            bad.joinEvent()
                                    .recover(
                                            RuntimeException.class,
                                            cause -> raise(new RuntimeException("second", cause)))::sync);
                    switch (how) {
                        case "scope.join" -> scope.join();
                        case "task.join" -> bad.join();
                        default -> channel.receive();
                    }
                }
            });
            StringWriter printed = new StringWriter();
            thrown.printStackTrace(new PrintWriter(printed));
            assertThat(thrown).isSameAs(first);
            assertThat(printed.toString()).contains("RuntimeException: second").doesNotContain("CIRCULAR");
        });
    }

    @Test
    void aFailureThatTheOwnerAndAnInnerTaskBothRethrowDoesNotSuppressItself() {
        TestHost.explore(20, () -> {
            RuntimeException first = new IllegalStateException("first");
            Throwable thrown = catchThrowable(() -> {
                try (Scope outer = Scope.open();
                        Scope inner = Scope.open()) {
                    Task<Object> bad =
                            outer.spawn("bad", Event.timeout(ofSeconds(1)).wrap(unit -> raise(first))::sync);
                    inner.spawn("joiner", bad::join);
                    bad.join();
                }
            });
            assertThat(thrown).isSameAs(first).hasNoSuppressedExceptions();
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"reports it", "joins it in a race", "deals with it"})
    void aSiblingHasHeardOnlyIfItsOwnCancellationLetsItAct(String sibling) {
        TestHost.explore(20, () -> {
            Throwable thrown = catchThrowable(() -> {
                try (Scope scope = Scope.open()) {
                    Task<Object> bad =
                            scope.spawn("bad", Event.timeout(ofSeconds(1)).wrap(unit -> raise(failure))::sync);
                    Callable<Object> watcher = switch (sibling) {
                        case "reports it" -> bad.doneEvent().then(outcome -> channel.sendEvent(1))::sync;
                        case "joins it in a race" -> () -> Task.race(bad::join);
                        default -> bad.doneEvent()::sync;
                    };
                    scope.spawn("sibling", watcher);
                    channel.receiveEvent().sync(ofHours(1));
                }
            });
            assertThat(thrown).isSameAs(sibling.equals("deals with it") ? null : failure);
        });
    }

    @Test
    void aTaskThatMetAClosedChannelDoesNotPassForTheEndOfTheOwners() {
        Channel<Integer> closed = Channel.rendezvous();
        closed.close();
        try (Scope scope = Scope.open()) {
            scope.run("careless", () -> closed.send(1));
            assertThatThrownBy(() -> channel.forEach(value -> {})).hasCauseInstanceOf(ChannelClosedException.class);
        }
    }

    @Test
    void aFailureThatReachesTheOwnerByAnotherWayDoesNotSuppressItself() {
        IVar<Integer> result = new IVar<>();
        assertThatThrownBy(() -> {
                    try (Scope scope = Scope.open()) {
                        scope.spawn("bad", () -> result.fail(failure) ? raise(failure) : null);
                        result.read();
                    }
                })
                .isSameAs(failure);
    }
}
