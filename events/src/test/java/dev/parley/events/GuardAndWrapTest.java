package dev.parley.events;

import static dev.parley.events.Event.always;
import static dev.parley.events.Event.choose;
import static dev.parley.events.Event.guard;
import static dev.parley.events.Event.never;
import static dev.parley.events.Event.prioritize;
import static dev.parley.events.Event.select;
import static dev.parley.events.Event.timeout;
import static dev.parley.events.Event.withNack;
import static dev.parley.events.Unit.UNIT;
import static dev.parley.events.fixture.Running.platform;
import static dev.parley.events.fixture.Running.virtual;
import static dev.parley.events.fixture.Throwing.raise;
import static dev.parley.events.fixture.Uncaught.reported;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.parley.events.fixture.Probe;
import dev.parley.events.fixture.Running;
import dev.parley.events.fixture.Uncaught;
import dev.parley.events.sync.EventSet;
import dev.parley.events.task.Manager;
import dev.parley.events.task.Task;
import dev.parley.handler.CannotSuspendException;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import io.vavr.control.Option;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Uncaught.class)
class GuardAndWrapTest {
    private final List<String> log = new ArrayList<>();
    private final Map<String, Event<Unit>> nacks = new LinkedHashMap<>();
    private final RuntimeException failure = new IllegalArgumentException("failure");

    private <T> Event<T> watched(String name, Event<T> event) {
        return withNack(nack -> {
                    log.add("guard " + name);
                    nacks.put(name, nack);
                    return event;
                })
                .onAbort(() -> log.add("abort " + name));
    }

    private List<String> nacked() {
        return nacks.keySet().stream()
                .filter(name -> nacks.get(name).poll().isDefined())
                .toList();
    }

    @Test
    void guardsAllRunLeftToRightOncePerSyncBeforeAnyOffer() throws Exception {
        Probe<Integer> first = new Probe<>(offer -> {
            log.add("offer");
            offer.commit(1);
        });
        Event<Integer> event = prioritize(
                first, watched("a", choose(watched("b", never()), watched("c", never()))), watched("d", always(2)));
        for (int i = 0; i < 2; i++) {
            log.clear();
            assertThat(event.sync()).isEqualTo(1);
            assertThat(log)
                    .startsWith("guard a", "guard b", "guard c", "guard d", "offer")
                    .hasSize(9)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void onlyThoseThatDoNotHoldTheWinnerAreToldAndBeforeItsWraps() throws Exception {
        Event<List<String>> winner = always(1).wrap(n -> {
            log.add("wrap");
            return nacked();
        });
        List<String> told = select(
                watched("before", never()),
                watched(
                        "outer",
                        choose(
                                watched("left", never()),
                                watched("inner", winner),
                                watched("empty", choose()),
                                watched("right", never()))),
                watched("after", never()));
        assertThat(told)
                .containsExactly("before", "left", "empty", "right", "after")
                .isEqualTo(nacked());
        assertThat(log)
                .endsWith("abort before", "abort left", "abort empty", "abort right", "abort after", "wrap")
                .hasSize(13);
    }

    @Test
    void everyWayOutButACommitTellsTheLoser() throws Exception {
        assertThat(watched("poll", never()).poll()).isEmpty();
        assertThat(watched("timed", never()).sync(ofNanos(1))).isEmpty();
        select(watched("timeout", never()), timeout(ofNanos(1)));
        watched("async", never()).syncAsync().cancel(false);
        Thread.currentThread().interrupt();
        assertThatThrownBy(watched("interrupt", always(1))::sync).isInstanceOf(InterruptedException.class);
        try (Installed installed = Host.forbidParking("no")) {
            assertThatThrownBy(watched("refusal", never())::sync).isInstanceOf(CannotSuspendException.class);
        }
        try (Installed installed = Host.install((waiting, cleanup) -> raise(failure))) {
            assertThatThrownBy(watched("handler", never())::sync).hasCauseReference(failure);
        }
        watched("winning timeout", timeout(ofNanos(1))).sync();
        assertThat(nacked()).containsExactly("poll", "timed", "timeout", "async", "interrupt", "refusal", "handler");
        assertThat(log.stream().filter(line -> line.startsWith("abort")))
                .hasSize(7)
                .doesNotHaveDuplicates();
    }

    @Test
    void aGuardThatThrowsNacksItselfAndThoseBeforeItAndCommitsNothing() {
        Channel<Integer> channel = Channel.buffered(1);
        Event<Unit> thrower = withNack(nack -> {
            nacks.put("own", nack);
            throw failure;
        });
        Event<Unit> event = choose(watched("left", channel.sendEvent(1)), thrower, watched("right", never()))
                .recover(RuntimeException.class, thrown -> UNIT);
        assertThatThrownBy(event::sync).isSameAs(failure);
        assertThat(nacked()).containsExactly("left", "own");
        assertThat(log).containsExactly("guard left", "abort left", "abort right");
        assertThat(channel.size()).isZero();
        assertThatThrownBy(event::poll).isSameAs(failure);
        assertThat(catchThrowable(event.syncAsync()::join)).hasCauseReference(failure);
    }

    @Test
    void eachSyncHasANackOfItsOwn() {
        Channel<Integer> channel = Channel.buffered(1);
        Event<Integer> event = watched("only", channel.receiveEvent());
        event.poll();
        Event<Unit> first = nacks.get("only");
        channel.trySend(1);
        assertThat(event.poll()).containsExactly(1);
        assertThat(first.poll()).containsExactly(UNIT);
        assertThat(nacked()).isEmpty();
    }

    @Test
    void anAbortActionThatThrowsIsReportedAndLosesNothing() throws Exception {
        assertThat(select(never().onAbort(() -> raise(failure)), watched("next", never()), always(1)))
                .isEqualTo(1);
        assertThat(reported()).containsExactly(failure);
        assertThat(nacked()).containsExactly("next");
    }

    @Test
    void whenCallsItsFunctionAtEachSyncAndOnlyIfSwitchedOn() throws Exception {
        AtomicInteger calls = new AtomicInteger();
        assertThat(Event.when(false, () -> always(calls.incrementAndGet())).poll())
                .isEmpty();
        Event<Integer> on = Event.when(true, () -> always(calls.incrementAndGet()));
        assertThat(List.of(on.sync(), on.sync())).containsExactly(1, 2);
    }

    @Test
    void wrapsRunInnerFirstAndOnlyTheWinners() throws Exception {
        Event<String> inner = choose(
                Event.<String>never().onCommit(log::add),
                always("v").wrap(s -> s + "1").wrap(s -> s + "2"));
        Event<String> outer =
                guard(() -> inner.wrap(s -> s + "3")).onCommit(log::add).wrap(s -> s + "4");
        assertThat(choose(never(), never(), never(), never(), outer)
                        .wrap(s -> s + "5")
                        .sync())
                .isEqualTo("v12345");
        assertThat(log).containsExactly("v123");
    }

    @Test
    void aWrapRunsInTheSyncingThreadAndMaySyncOnTheSameChannel() throws Exception {
        Channel<Thread> channel = Channel.rendezvous();
        Running<Unit> receiver = platform(channel.receiveEvent()
                        .wrap(sent -> channel.sendEvent(Thread.currentThread()).sync())::sync)
                .asleep();
        channel.send(Thread.currentThread());
        assertThat(channel.receive()).isSameAs(receiver.thread());
        receiver.get();
    }

    @Test
    void aWrapThatThrowsDoesNotUndoTheCommit() {
        Channel<Integer> channel = Channel.buffered(1);
        assertThatThrownBy(watched("w", channel.sendEvent(1).wrap(sent -> raise(failure)))
                        .onCommit(v -> log.add("outer"))::sync)
                .isSameAs(failure);
        assertThat(channel.tryReceive()).containsExactly(1);
        assertThat(log).containsExactly("guard w");
    }

    @Test
    void checkedFailuresComeAsACauseAndOthersAsTheyAre() {
        List<Function<Throwable, Event<Object>>> throwers = List.of(
                thrown -> guard(() -> thrown instanceof Error error ? raise(error) : raise((Exception) thrown)),
                thrown ->
                        always(1).wrap(n -> thrown instanceof Error error ? raise(error) : raise((Exception) thrown)));
        for (Function<Throwable, Event<Object>> thrower : throwers) {
            for (Throwable thrown : List.of(failure, new Error(), new InterruptedException())) {
                assertThatThrownBy(thrower.apply(thrown)::sync).isSameAs(thrown);
            }
            assertThatThrownBy(thrower.apply(new IOException())::sync)
                    .isInstanceOf(CompletionException.class)
                    .hasCauseInstanceOf(IOException.class);
            assertThatThrownBy(thrower.apply(new InterruptedException())::poll)
                    .isInstanceOf(CompletionException.class)
                    .hasCauseInstanceOf(InterruptedException.class);
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void recoverCatchesItsOwnKindFromItsOwnBranch() throws Exception {
        Event<String> failing = always(1).wrap(n -> raise(failure));
        assertThat(failing.wrap(s -> "skipped")
                        .recover(RuntimeException.class, Throwable::getMessage)
                        .wrap(s -> s + "!")
                        .sync())
                .isEqualTo("failure!");
        assertThat(always("v").recover(Throwable.class, thrown -> "unused").sync())
                .isEqualTo("v");
        assertThatThrownBy(failing.recover(IOException.class, thrown -> "other kind")::sync)
                .isSameAs(failure);
        assertThatThrownBy(choose(failing, never().recover(Throwable.class, thrown -> "other branch"))::sync)
                .isSameAs(failure);
        assertThat(failing.recover(RuntimeException.class, thrown -> raise(new IOException("second")))
                        .recover(IOException.class, Throwable::getMessage)
                        .sync())
                .isEqualTo("second");
    }

    @Test
    void theFirstEventOfASequenceDecidesTheChoice() throws Exception {
        Channel<String> next = Channel.rendezvous();
        Event<String> sequence = always("a")
                .then(a -> choose(next.receiveEvent(), never()).wrap(b -> a + b).wrap(s -> s + "c"))
                .wrap(s -> s + "d");
        Running<Option<String>> poller = virtual(prioritize(sequence, watched("loser", always("x")))::poll)
                .asleep();
        assertThat(nacked()).containsExactly("loser");
        next.send("b");
        assertThat(poller.get()).containsExactly("abcd");
        assertThat(always(1)
                        .then(n -> always(n).<String>wrap(m -> raise(failure)))
                        .recover(RuntimeException.class, Throwable::getMessage)
                        .sync())
                .isEqualTo("failure");
    }

    @Test
    void nullsAreRefusedByName() {
        Event<Integer> one = always(1);
        Map<String, ThrowingCallable> calls = new HashMap<>();
        calls.put("always: the value", () -> always(null));
        calls.put("choose: the branch", () -> choose(one, null));
        calls.put("choose: the branches", () -> choose((List<Event<Integer>>) null));
        calls.put("prioritize: the branch", () -> prioritize(Arrays.asList(guard(() -> one), null)));
        calls.put("prioritize: the branches", () -> prioritize((Event<Integer>[]) null));
        calls.put("guard: the function", () -> guard(null));
        calls.put("guard: the returned event", () -> guard(() -> null).sync());
        calls.put("withNack: the function", () -> withNack(null));
        calls.put("withNack: the returned event", () -> withNack(nack -> null).sync());
        calls.put("when: the function", () -> Event.when(false, null));
        calls.put("timeout: the duration", () -> timeout(null));
        calls.put("from: the stage", () -> Event.from(null));
        calls.put("death: the thread", () -> Event.death(null));
        calls.put("wrap: the function", () -> one.wrap(null));
        calls.put("as: the value", () -> one.as(null));
        calls.put("onCommit: the action", () -> one.onCommit(null));
        calls.put("onAbort: the action", () -> one.onAbort(null));
        calls.put("recover: the class", () -> one.recover(null, thrown -> 1));
        calls.put("recover: the function", () -> one.recover(Error.class, null));
        calls.put("then: the function", () -> one.then(null));
        calls.put("then: the returned event", () -> one.then(n -> null).sync());
        calls.put("sync: the duration", () -> one.sync(null));
        calls.put("syncAsync: the executor", () -> one.syncAsync(null));
        calls.put("EventSet.add: the event", () -> new EventSet<>().add(null));
        calls.put("spawn: the name", () -> Task.spawn(null, () -> 1));
        calls.put("spawn: the body", () -> Task.spawn("t", null));
        calls.put("run: the body", () -> Task.run("t", null));
        calls.put("sleep: the duration", () -> Task.sleep(null));
        calls.put("shielded: the body", () -> Task.shielded((ThrowingRunnable<?>) null));
        calls.put("Manager: the name", () -> Manager.of(null, 0, n -> one));
        calls.put("Manager: the initial state", () -> Manager.of("m", null, n -> one));
        calls.put("Manager: the step", () -> Manager.of("m", 0, null));
        calls.put(
                "m: the event that the step returned",
                () -> Manager.of("m", 0, n -> null).run());
        calls.put("until: the test", () -> Manager.of("m", 0, n -> one).until(null));
        calls.put("onStop: the action", () -> Manager.of("m", 0, n -> one).onStop(null));
        calls.put("owning: the channel", () -> Manager.of("m", 0, n -> one).owning(Channel.unbounded(), null));
        calls.forEach((what, call) ->
                assertThatNullPointerException().isThrownBy(call).withMessage(what + " must not be null"));
    }
}
