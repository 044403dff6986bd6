package dev.parley.events.task;

import static dev.parley.events.Event.always;
import static dev.parley.events.Event.choose;
import static dev.parley.events.Event.never;
import static dev.parley.events.Unit.UNIT;
import static dev.parley.events.fixture.Conditions.assertCollected;
import static dev.parley.events.fixture.Throwing.raise;
import static dev.parley.events.fixture.Uncaught.reported;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.parley.events.Channel;
import dev.parley.events.ChannelClosedException;
import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.fixture.Uncaught;
import dev.parley.handler.CannotSuspendException;
import dev.parley.handler.Environment;
import dev.parley.handler.Suspension;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import dev.parley.handler.host.TestHost;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(Uncaught.class)
class ManagerTest {
    private static final int SEEDS = 8;

    private final RuntimeException failure = new IllegalArgumentException("failure");

    enum Mode {
        TASK,
        INLINE;

        <S> Manager<S> start(Manager.Builder<S> builder) {
            return this == TASK ? builder.start() : builder.inline();
        }
    }

    /** Adds up deposits, fails at a negative one, and keeps each request unanswered. */
    private final class Account {
        final Channel<Integer> deposits = Channel.rendezvous();
        final Channel<Reply<Integer>> requests = Channel.rendezvous();
        final List<Reply<Integer>> kept = new ArrayList<>();
        final List<Object> stops = new ArrayList<>();
        final Manager.Builder<Integer> builder = Manager.<Integer>of(
                        "account",
                        0,
                        total -> choose(
                                deposits.receiveEvent().wrap(amount -> amount < 0 ? raise(failure) : total + amount),
                                requests.receiveEvent().onCommit(kept::add).as(total)))
                .onStop(total -> stops.addAll(List.of(total, deposits.isClosed())))
                .owning(deposits);

        Event<Integer> ask(Manager<Integer> manager) {
            return manager.ask(requests, (Reply<Integer> reply) -> reply);
        }
    }

    @ParameterizedTest
    @EnumSource
    void howeverItEndsOnStopRunsChannelsCloseAndAsksThrow(Mode mode) {
        for (Outcome<Integer> expected : List.<Outcome<Integer>>of(
                new Outcome.Success<>(10), new Outcome.Failed<>(failure), new Outcome.Cancelled<>())) {
            TestHost.explore(SEEDS, () -> {
                Account account = new Account();
                Manager<Integer> manager = mode.start(account.builder.until(total -> total >= 10));
                CompletableFuture<Integer> pending = account.ask(manager).syncAsync();
                account.deposits.send(3);
                switch (expected) {
                    case Outcome.Success<Integer> success -> account.deposits.send(7);
                    case Outcome.Failed<Integer> failed -> account.deposits.send(-1);
                    case Outcome.Cancelled<Integer> cancelled -> manager.close();
                }
                assertThat(manager.doneEvent().sync()).isEqualTo(expected);
                manager.close();
                assertThat(account.stops).containsExactly(expected instanceof Outcome.Success ? 10 : 3, false);
                boolean failed = expected instanceof Outcome.Failed;
                List<Throwable> refusals = List.of(
                        pending.exceptionNow(),
                        catchThrowable(account.ask(manager)::sync),
                        catchThrowable(() -> account.deposits.send(1)));
                assertThat(refusals)
                        .hasOnlyElementsOfType(ChannelClosedException.class)
                        .map(Throwable::getCause)
                        .containsOnly(failed ? failure : null);
                assertThat(refusals.getFirst())
                        .hasMessageContaining("manager 'account' has " + (failed ? "failed" : "ended"));
            });
        }
    }

    @ParameterizedTest
    @EnumSource
    void closeHasWaitedForTheEndEvenInAnInterruptedThreadOrBeforeTheFirstTurn(Mode mode) {
        TestHost.explore(SEEDS, () -> {
            Account account = new Account();
            Manager<Integer> manager = mode.start(account.builder);
            Thread.currentThread().interrupt();
            manager.close();
            assertThat(account.stops).containsExactly(0, false);
            assertThat(account.deposits.isClosed()).isTrue();
            assertThat(Thread.interrupted()).isTrue();
        });
    }

    @ParameterizedTest
    @EnumSource
    void aManagerMayCloseItselfThoughItsStepIsAlwaysReady(Mode mode) {
        TestHost.explore(SEEDS, () -> {
            Channel<Manager<Integer>> self = Channel.rendezvous();
            Manager<Integer> manager = mode.start(Manager.<Integer>of(
                    "self",
                    0,
                    n -> n > 0
                            ? always(n + 1)
                            : self.receiveEvent().onCommit(Manager::close).as(1)));
            self.send(manager);
            assertThat(manager.doneEvent().sync()).isEqualTo(new Outcome.Cancelled<>());
        });
    }

    @Test
    void closeDoesNotWaitWhereParkingIsForbiddenAndOnStopMayWait() {
        TestHost.explore(SEEDS, () -> {
            Channel<Integer> last = Channel.rendezvous();
            Manager<Integer> manager = Manager.of("m", 7, n -> Event.<Integer>never())
                    .onStop(last::send)
                    .start();
            Task.sleep(ofNanos(1));
            try (Installed installed = Host.forbidParking("no")) {
                manager.close();
            }
            assertThat(last.receive()).isEqualTo(7);
            assertThat(manager.doneEvent().sync()).isEqualTo(new Outcome.Cancelled<>());
        });
    }

    @ParameterizedTest
    @EnumSource
    void aFailureThatOnlyACloserWaitsForIsReportedAndFailsTheChannels(Mode mode) {
        Account account = new Account();
        Manager<Integer> manager = mode.start(account.builder.onStop(total -> raise(failure)));
        manager.close();
        assertThat(reported()).containsExactly(failure);
        assertThat(manager.doneEvent().poll()).containsExactly(new Outcome.Failed<>(failure));
        assertThatThrownBy(account.deposits::tryReceive).hasCauseReference(failure);
    }

    @Test
    void anInlineStepThatThrowsOrWaitsEndsIt() {
        Manager<Integer> thrower =
                Manager.<Integer>of("m", 0, n -> raise(failure)).inline();
        Manager<Integer> waiter = Manager.<Integer>of(
                        "m", 0, n -> always(Event.<Integer>never().sync()))
                .inline();
        List<Throwable> reported = reported();
        assertThat(reported).hasSize(2).last().isInstanceOf(CannotSuspendException.class);
        assertThat(thrower.doneEvent().poll()).containsExactly(new Outcome.Failed<>(failure));
        assertThat(waiter.doneEvent().poll()).containsExactly(new Outcome.Failed<>(reported.getLast()));
    }

    @Test
    void runReturnsTheLastStateOrThrows() throws Exception {
        Account done = new Account();
        assertThat(done.builder.until(total -> true).run()).isZero();
        assertThat(done.stops).containsExactly(0, false);

        Account failing = new Account();
        IOException second = new IOException();
        failing.deposits.sendEvent(-1).syncAsync();
        assertThatThrownBy(failing.builder.onStop(total -> raise(second))::run).isSameAs(failure);
        assertThat(failure.getSuppressed()).containsExactly(second);
        assertThatThrownBy(failing.builder.until(total -> true)::run)
                .isInstanceOf(CompletionException.class)
                .hasCauseReference(second);
    }

    @Test
    void anInterruptEndsARunAndClosesItsChannels() {
        Account account = new Account();
        Thread.currentThread().interrupt();
        assertThatThrownBy(account.builder::run)
                .isInstanceOf(InterruptedException.class)
                .hasNoSuppressedExceptions();
        assertThat(account.stops).containsExactly(0, false);
        assertThatThrownBy(account.deposits::tryReceive)
                .isInstanceOf(ChannelClosedException.class)
                .hasNoCause();
        Thread.currentThread().interrupt();
        assertThatThrownBy(account.builder.onStop(total -> raise(failure))::run)
                .isInstanceOf(InterruptedException.class)
                .hasSuppressedException(failure);
    }

    @Test
    void inlineTurnsIgnoreTheCallersInterruptAndHostAndUseTheirOwnEnvironment() {
        Channel<Integer> in = Channel.rendezvous();
        Environment home = Suspension.environment();
        List<Object> seen = new ArrayList<>();
        try (Manager<Integer> manager = Manager.of(
                        "m",
                        0,
                        n -> in.receiveEvent()
                                .onCommit(v -> seen.addAll(List.of(
                                        always(v).sync(), Thread.currentThread().getName(), Suspension.environment()))))
                .inline()) {
            TestHost.Trace trace = TestHost.run(1, () -> {
                Thread.currentThread().interrupt();
                assertThat(in.trySend(1)).isTrue();
                assertThat(Thread.interrupted()).isTrue();
            });
            assertThat(trace.steps()).map(TestHost.Step::operation).containsExactly("try to send(rendezvous channel)");
        }
        assertThat(seen).containsExactly(1, "main", home);
    }

    @Test
    void aCallerRunsABoundedNumberOfInlineTurnsAndASharedThreadTheRest() throws Exception {
        List<String> runners = new ArrayList<>();
        Manager<Integer> manager = Manager.of(
                        "m",
                        0,
                        n -> always(n + 1)
                                .onCommit(next ->
                                        runners.add(Thread.currentThread().getName())))
                .until(n -> n == 2_000)
                .inline();
        assertThat(manager.doneEvent().sync()).isEqualTo(new Outcome.Success<>(2_000));
        assertThat(runners.getFirst()).isEqualTo(Thread.currentThread().getName());
        assertThat(runners.subList(1_000, 2_000)).containsOnly("parley-worker");
    }

    @ParameterizedTest
    @EnumSource
    void aMillionTurnsKeepNoStackAndNoOldState(Mode mode) throws Exception {
        List<WeakReference<?>> old = new ArrayList<>();
        Channel<Unit> reached = Channel.buffered(1);
        try (Manager<int[]> manager = mode.start(Manager.<int[]>of("m", new int[] {0}, state -> {
            if (state[0] == 1_000_000) {
                return reached.sendEvent(UNIT).then(sent -> never());
            }
            if (state[0] % 100_000 == 1) {
                old.add(new WeakReference<>(state));
            }
            return always(new int[] {state[0] + 1});
        }))) {
            reached.receive();
            assertCollected(old, manager);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aReplyAnswersOnceAndItsClientIsThenNotAbandoned(Mode mode) {
        TestHost.explore(SEEDS, () -> {
            Account account = new Account();
            try (Manager<Integer> manager = mode.start(account.builder)) {
                Event<Integer> ask = account.ask(manager);
                List<CompletableFuture<Integer>> clients = List.of(ask.syncAsync(), ask.syncAsync());
                Task.sleep(ofNanos(1));
                Reply<Integer> first = account.kept.get(0);
                Reply<Integer> second = account.kept.get(1);
                assertThatNullPointerException()
                        .isThrownBy(() -> first.send(null))
                        .withMessageContaining("Reply.send");
                assertThatNullPointerException()
                        .isThrownBy(() -> first.fail(null))
                        .withMessageContaining("Reply.fail");
                assertThat(List.of(first.send(1), first.send(2), first.fail(failure)))
                        .containsExactly(true, false, false);
                assertThat(List.of(second.fail(failure), second.send(3))).containsExactly(true, false);
                assertThat(clients.get(0)).isCompletedWithValue(1);
                assertThat(clients.get(1).exceptionNow()).isSameAs(failure);
                assertThat(choose(first.abandonedEvent(), second.abandonedEvent())
                                .poll())
                        .isEmpty();
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void theManagerLearnsThatAClientHasGivenUpAndKeepsItsAnswer(Mode mode) {
        TestHost.explore(SEEDS, () -> {
            Account account = new Account();
            try (Manager<Integer> manager = mode.start(account.builder)) {
                CompletableFuture<Integer> client = account.ask(manager).syncAsync();
                assertThat(account.ask(manager).sync(ofSeconds(1))).isEmpty();
                CompletableFuture<Unit> told =
                        account.kept.getFirst().abandonedEvent().syncAsync();
                assertThat(account.kept.getFirst().abandonedEvent().poll()).isEmpty();
                client.cancel(false);
                assertThat(told).isCompleted();
                assertThat(account.kept)
                        .hasSize(2)
                        .allMatch(reply -> reply.abandonedEvent().poll().isDefined() && !reply.send(1));
            }
        });
    }

    @Test
    void aRequestThatCannotBeMadeOrSentFailsTheAskAndOneNotTakenIsWithdrawn() {
        Channel<Integer> unread = Channel.rendezvous();
        try (Manager<Integer> manager = new Account().builder.inline()) {
            Event<Object> ask = manager.ask(unread, reply -> 1);
            assertThat(ask.poll()).isEmpty();
            assertThat(unread.tryReceive()).isEmpty();
            assertThatThrownBy(manager.ask(unread, reply -> raise(failure))::sync)
                    .isSameAs(failure);
            assertThatNullPointerException().isThrownBy(manager.ask(unread, reply -> null)::sync);
            assertThatNullPointerException()
                    .isThrownBy(() -> manager.ask(null, reply -> 1))
                    .withMessageStartingWith("ask: the channel");
            assertThatNullPointerException()
                    .isThrownBy(() -> manager.ask(unread, null))
                    .withMessageStartingWith("ask: the function");
            CompletableFuture<Object> queued = ask.syncAsync();
            unread.close();
            assertThat(queued.exceptionNow()).isInstanceOf(ChannelClosedException.class);
            assertThatThrownBy(ask::sync).isInstanceOf(ChannelClosedException.class);
        }
    }

    @ParameterizedTest
    @EnumSource
    void anAnswerGivenInTheLastTurnArrives(Mode mode) {
        TestHost.explore(SEEDS, () -> {
            Channel<Reply<String>> requests = Channel.buffered(1);
            Manager<Boolean> manager = mode.start(Manager.of(
                            "once", false, done -> requests.receiveEvent().wrap(reply -> reply.send("v")))
                    .until(done -> done));
            assertThat(manager.ask(requests, (Reply<String> reply) -> reply).sync())
                    .isEqualTo("v");
        });
    }
}
