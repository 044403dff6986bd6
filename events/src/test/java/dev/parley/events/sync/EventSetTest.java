package dev.parley.events.sync;

import static dev.parley.events.Event.always;
import static dev.parley.events.Event.choose;
import static dev.parley.events.Event.guard;
import static dev.parley.events.Event.never;
import static dev.parley.events.Event.prioritize;
import static dev.parley.events.Event.timeout;
import static dev.parley.events.Unit.UNIT;
import static dev.parley.events.fixture.Conditions.assertCollected;
import static dev.parley.events.fixture.Conditions.eventually;
import static dev.parley.events.fixture.Running.platform;
import static dev.parley.events.fixture.Throwing.raise;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.Channel;
import dev.parley.events.ChannelClosedException;
import dev.parley.events.Event;
import dev.parley.events.Offer;
import dev.parley.events.Primitive;
import dev.parley.events.Unit;
import dev.parley.events.fixture.ManualClock;
import dev.parley.events.fixture.Probe;
import dev.parley.events.fixture.Running;
import dev.parley.events.fixture.Uncaught;
import dev.parley.events.task.Manager;
import dev.parley.events.task.Outcome;
import dev.parley.handler.CannotSuspendException;
import io.vavr.control.Option;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;

@ExtendWith(Uncaught.class)
class EventSetTest {
    @RegisterExtension
    final ManualClock clock = new ManualClock();

    private final EventSet<Object> set = new EventSet<>();
    private final Event<Object> event = set.event();
    private final Channel<Object> meeting = Channel.rendezvous();
    private final Channel<Object> queue = Channel.unbounded();
    private final List<Object> log = new ArrayList<>();
    private final RuntimeException failure = new IllegalArgumentException("failure");

    private static Event<Object> setOf(Event<?>... members) {
        EventSet<Object> fresh = new EventSet<>();
        Stream.of(members).forEach(fresh::add);
        return fresh.event();
    }

    private List<Object> poll(int most) {
        return Stream.generate(event::poll)
                .limit(most)
                .takeWhile(Option::isDefined)
                .map(Option::get)
                .toList();
    }

    private <T> Event<T> logging(String name, Event<T> member) {
        return guard(() -> {
            log.add("guard " + name);
            return member.onAbort(() -> log.add("abort " + name));
        });
    }

    @Test
    void takesNothingWhileNobodySyncs() {
        set.add(meeting.receiveEvent());
        set.add(queue.receiveEvent());
        assertThat(event.poll()).isEmpty();
        assertThat(meeting.trySend(1)).isFalse();
        CompletableFuture<Unit> sender = meeting.sendEvent(2).syncAsync();
        queue.trySend(3);
        assertThat(sender).isNotDone();
        assertThat(queue.size()).isOne();
        assertThat(poll(9)).containsExactly(2, 3);
    }

    @Test
    void aMemberTakesPartAtOnceInASyncThatWaits() {
        CompletableFuture<Object> first = event.syncAsync();
        CompletableFuture<Object> second = event.syncAsync();
        set.add(always(1));
        assertThat(List.of(first, second)).map(sync -> sync.getNow(null)).containsExactly(1, 1);
        assertThat(set).hasToString("event set of 1");
    }

    @Test
    void starvesNoMember() {
        List.of(1, 2, 3).forEach(n -> set.add(always(n)));
        assertThat(poll(7)).containsExactly(1, 2, 3, 1, 2, 3, 1);
    }

    @Test
    void aSyncTouchesOnlyTheMembersThatHaveStirred() {
        Probe<Object> idle = new Probe<>();
        for (int i = 0; i < 100; i++) {
            set.add(idle);
        }
        set.add(queue.receiveEvent());
        for (int i = 0; i < 50; i++) {
            queue.trySend(i);
            assertThat(poll(2)).containsExactly(i);
            set.add(never()).remove();
        }
        assertThat(idle.offered).hasSize(100);
        assertThat(idle.withdrawn).isEmpty();
    }

    @Test
    void severalSyncersAreServedInOrderPastThoseThatLeft() {
        set.add(meeting.receiveEvent());
        Probe<Object> rival = new Probe<>();
        choose(event, rival).syncAsync();
        List<CompletableFuture<Object>> syncs =
                Stream.generate(event::syncAsync).limit(4).toList();
        syncs.get(1).cancel(false);
        assertThat(rival.last().claim()).isTrue();
        assertThat(Stream.of(1, 2, 3, 4).map(meeting::trySend)).containsExactly(true, true, true, false);
        assertThat(List.of(syncs.get(0), syncs.get(2), syncs.get(3)))
                .map(sync -> sync.getNow(null))
                .containsExactly(1, 2, 3);
    }

    @Test
    void aRemovedMemberCommitsNothingAndIsToldOnce() {
        Probe<Object> probe = new Probe<>();
        EventSet.Handle handle = set.add(logging("member", probe));
        CompletableFuture<Object> sync = event.syncAsync();
        assertThat(List.of(handle.remove(), handle.remove())).containsExactly(true, false);
        assertThat(probe.last().commit(1)).isFalse();
        assertThat(probe.withdrawn).isEqualTo(probe.offered).hasSize(1);
        assertThat(log).containsExactly("guard member", "abort member");
        assertThat(set.size()).isZero();
        assertThat(sync).isNotDone();
    }

    @Test
    void aMemberThatNoSyncReachedLeavesWithoutATrace() {
        set.add(logging("member", always(1))).remove();
        assertThat(event.poll()).isEmpty();
        assertThat(log).isEmpty();
    }

    @Test
    void aMemberRemovedAfterItWasClaimedStillDeliversAndIsNotNacked() {
        Probe<Object> probe = new Probe<>();
        Probe<Object> loser = new Probe<>();
        EventSet.Handle handle = set.add(choose(logging("winner", probe), logging("loser", loser)));
        CompletableFuture<Object> sync = event.syncAsync();
        assertThat(probe.last().claim()).isTrue();
        assertThat(handle.remove()).isTrue();
        probe.last().complete(1);
        assertThat(sync).isCompletedWithValue(1);
        assertThat(log).containsExactly("guard winner", "guard loser", "abort loser");
        assertThat(probe.withdrawn).isEmpty();
        assertThat(loser.withdrawn).hasSize(1);
        assertThat(event.poll()).isEmpty();
        assertThat(probe.offered).hasSize(1);
    }

    @Test
    void aMemberMayRemoveItselfFromItsGuardOrItsWrap() {
        List<EventSet.Handle> handles = new ArrayList<>();
        handles.add(set.add(guard(() -> {
            handles.getFirst().remove();
            return logging("self", always("never seen"));
        })));
        handles.add(set.add(always("once").onCommit(value -> handles.getLast().remove())));
        assertThat(poll(9)).containsExactly("once");
        assertThat(log).containsExactly("guard self", "abort self");
    }

    @Test
    void aMembersGuardsRunOncePerWinAndItsNacksBeforeItsWraps() {
        set.add(choose(logging("a", queue.receiveEvent()), logging("b", never()))
                .onCommit(log::add));
        assertThat(event.poll()).isEmpty();
        queue.trySend("stirs it");
        queue.tryReceive();
        assertThat(event.poll()).isEmpty();
        queue.trySend("v");
        assertThat(event.wrap(value -> value + "!").poll()).containsExactly("v!");
        assertThat(event.poll()).isEmpty();
        assertThat(log).containsExactly("guard a", "guard b", "abort b", "v", "guard a", "guard b");
    }

    @Test
    void aMemberKeepsItsPriorityAndIsFairWithinItself() {
        set.add(prioritize(never(), choose(always(1), always(2)), always(3)));
        assertThat(poll(50)).containsOnly(1, 2);
    }

    @Test
    void aMembersTimeoutRunsAcrossSyncsAndStartsAgainAfterAWin() {
        set.add(choose(queue.receiveEvent(), timeout(ofNanos(10)).as("idle")));
        assertThat(event.poll()).isEmpty();
        clock.advance(6);
        queue.trySend("stirs it");
        queue.tryReceive();
        CompletableFuture<Object> sync = event.syncAsync();
        assertThat(clock.timers()).isOne();
        clock.advance(3);
        assertThat(sync).isNotDone();
        clock.advance(1);
        assertThat(sync).isCompletedWithValue("idle");

        assertThat(event.poll()).isEmpty();
        clock.advance(9);
        assertThat(event.poll()).isEmpty();
        clock.advance(1);
        assertThat(poll(9)).containsExactly("idle");
    }

    @Test
    void aRemovedMembersTimerIsGone() {
        EventSet.Handle handle = set.add(timeout(ofHours(1)));
        set.add(timeout(ChronoUnit.FOREVER.getDuration()));
        event.poll();
        assertThat(clock.timers()).isOne();
        handle.remove();
        assertThat(clock.timers()).isZero();
    }

    @Test
    void aMemberWhoseChannelClosesIsReportedOnceAndLeaves() {
        EventSet.Handle handle = set.add(queue.receiveEvent());
        set.add(meeting.receiveOrClosedEvent());
        List<CompletableFuture<Object>> syncs =
                Stream.generate(event::syncAsync).limit(3).toList();
        queue.close();
        meeting.close();
        assertThat(syncs.get(0).exceptionNow()).isInstanceOf(ChannelClosedException.class);
        assertThat(syncs.get(1)).isCompletedWithValue(Option.none());
        assertThat(syncs.get(2)).isNotDone();
        assertThat(set.size()).isZero();
        assertThat(handle.remove()).isFalse();
    }

    @Test
    void aMemberWhoseGuardThrowsOrWaitsLeavesButOneWhoseWrapThrowsStays() {
        set.add(guard(() -> raise(failure)));
        set.add(guard(() -> always(meeting.receive())));
        set.add(always(1).wrap(n -> raise(new IOException())));
        assertThatThrownBy(event::poll).isSameAs(failure);
        assertThatThrownBy(event::poll).isInstanceOf(CannotSuspendException.class);
        assertThatThrownBy(event::poll).hasCauseInstanceOf(IOException.class);
        assertThat(set.size()).isOne();
    }

    @Test
    void aSyncNeverMeetsItselfThroughASet() {
        Event<?> send = meeting.sendEvent("v");
        Event<?> receive = meeting.receiveEvent();
        List<Supplier<Event<?>>> shapes = List.of(
                () -> setOf(send, receive),
                () -> setOf(choose(send, receive)),
                () -> prioritize(setOf(send), receive),
                () -> prioritize(send, setOf(receive)),
                () -> choose(setOf(send), setOf(receive)),
                () -> setOf(setOf(receive), send),
                () -> setOf(setOf(setOf(send, receive))));
        for (Supplier<Event<?>> shape : shapes) {
            for (Supplier<Event<?>> other : shapes) {
                CompletableFuture<Object> first =
                        choose(shape.get()).wrap(Object.class::cast).syncAsync();
                assertThat(first).isNotDone();
                assertThat(List.of(other.get().poll().get(), first.getNow(null)))
                        .containsExactlyInAnyOrder(UNIT, "v");
            }
        }
    }

    @Test
    void twoSyncsOnOneSetMeetEachOtherAgainAndAgain() {
        set.add(meeting.sendEvent("v"));
        set.add(meeting.receiveEvent());
        for (int i = 0; i < 3; i++) {
            CompletableFuture<Object> first = event.syncAsync();
            assertThat(first).isNotDone();
            assertThat(List.of(event.poll().get(), first.getNow(null))).containsExactlyInAnyOrder(UNIT, "v");
        }
    }

    @Test
    void oneMemberNeverMeetsItselfThoughTwoSyncsWaitOnItsSet() {
        Event<?> send = meeting.sendEvent("v");
        Event<?> receive = meeting.receiveEvent();
        for (Event<?> member : List.of(
                choose(send, receive),
                setOf(send, receive),
                choose(setOf(send), setOf(receive)),
                choose(setOf(send), receive))) {
            EventSet.Handle handle = set.add(member);
            CompletableFuture<Object> first = event.syncAsync();
            CompletableFuture<Object> second = event.syncAsync();
            assertThat(List.of(first, second)).noneMatch(Future::isDone);
            assertThat(meeting.trySend(1)).isTrue();
            assertThat(meeting.tryReceive()).containsExactly("v");
            assertThat(List.of(first, second)).map(sync -> sync.getNow(null)).containsExactly(1, UNIT);
            handle.remove();
        }
    }

    @Test
    void aMemberThatWasPassedOverIsNotForgotten() {
        Channel<Object> buffer = Channel.buffered(1);
        set.add(buffer.receiveEvent());
        assertThat(prioritize(event, buffer.sendEvent("v")).poll()).containsExactly(UNIT);
        assertThat(poll(9)).containsExactly("v");
    }

    @Test
    void aSetMayBeAMemberOfTwoAndOutlivesItsOwnMembers() {
        set.add(queue.receiveEvent().wrap(value -> value + " inner"));
        Event<Object> left = setOf(event.wrap(value -> value + " left"));
        Event<Object> right = setOf(event.wrap(value -> value + " right"), event.wrap(value -> value + " right"));
        assertThat(left.poll()).isEmpty();
        CompletableFuture<Object> waiting = right.syncAsync();
        List.of(1, 2).forEach(queue::trySend);
        assertThat(waiting).isCompletedWithValue("1 inner right");
        assertThat(left.poll()).containsExactly("2 inner left");
        queue.close();
        assertThatThrownBy(left::poll).isInstanceOf(ChannelClosedException.class);
        set.add(always(3));
        assertThat(left.poll()).containsExactly("3 left");
    }

    @Test
    void aSetThatHoldsItselfIsRefusedAndStaysUsable() {
        for (Event<Object> cycle : List.of(event, setOf(event))) {
            EventSet.Handle sound = set.add(queue.receiveEvent());
            EventSet.Handle unsound = set.add(cycle);
            assertThatIllegalArgumentException()
                    .isThrownBy(event::poll)
                    .withMessageContaining("cannot be its own member");
            queue.trySend(1);
            assertThat(poll(9)).containsExactly(1);
            List.of(sound, unsound).forEach(EventSet.Handle::remove);
        }
    }

    @Test
    void addReturnsThoughAnInlineManagerAlwaysComesBackForMore() {
        AtomicInteger turns = new AtomicInteger();
        Manager<Integer> manager = Manager.of("greedy", 0, n -> event.wrap(value -> turns.incrementAndGet()))
                .until(n -> n == 5_000)
                .inline();
        set.add(always(1));
        assertThat(turns.get()).isBetween(1, 1_000);
        while (clock.timers() > 0) {
            clock.advance(0);
        }
        assertThat(manager.doneEvent().poll()).containsExactly(new Outcome.Success<>(5_000));
    }

    @Test
    void aPriorityWaitsForAReadyMemberThatAnotherThreadHasInHand() throws Exception {
        Semaphore gate = new Semaphore(0);
        CompletableFuture<Object> earlier = event.syncAsync();
        Running<?> adder = platform(() -> set.add(guard(() -> {
                    gate.acquire();
                    gate.release();
                    return always("data");
                })))
                .asleep();
        earlier.cancel(false);
        Running<Object> consumer =
                platform(prioritize(event, always("done"))::sync).asleep();
        gate.release();
        assertThat(consumer.get()).isEqualTo("data");
        adder.get();
    }

    @Test
    void keepsNeitherADeliveredValueNorARemovedMember() {
        List<WeakReference<?>> gone = new ArrayList<>();
        Supplier<Object> fresh = () -> {
            Object value = new Object();
            gone.add(new WeakReference<>(value));
            return value;
        };
        set.add(queue.receiveEvent());
        Event<Object> outer = setOf(event);
        AtomicReference<EventSet.Handle> handle = new AtomicReference<>(set.add(meeting.sendEvent(fresh.get())));
        assertThat(outer.poll()).isEmpty();
        handle.getAndSet(null).remove();
        queue.trySend(fresh.get());
        assertThat(outer.poll().isDefined()).isTrue();
        assertCollected(gone, outer);
    }

    @Test
    void aPrimitiveMayClaimTwoMembersBeforeItCompletesEither() {
        List<Offer<Object>> offers = new ArrayList<>();
        Primitive<Object> gate = new Primitive<>() {
            @Override
            public void offer(Offer<Object> offer) {
                offers.add(offer);
            }

            @Override
            public void withdraw(Offer<Object> offer) {}
        };
        set.add(gate);
        set.add(gate);
        CompletableFuture<Object> first = event.then(value -> event.as(value)).syncAsync();
        CompletableFuture<Object> second = event.syncAsync();
        List<Offer<Object>> claimed = offers.stream().filter(Offer::claim).toList();
        assertThat(claimed).hasSize(2);

        claimed.get(0).complete("first");
        claimed.get(1).complete("second");
        assertThat(second).isCompletedWithValue("second");
        assertThat(offers.getLast().commit("third")).isTrue();
        assertThat(first).isCompletedWithValue("first");
    }

    @Test
    void aMemberRemovedWhileItIsBeingOfferedLeavesOnce() {

        AtomicReference<EventSet.Handle> handle = new AtomicReference<>();
        List<Boolean> removals = new ArrayList<>();
        handle.set(set.add(guard(() -> {
            removals.add(handle.get().remove());
            removals.add(handle.get().remove());
            return always("late");
        })));
        assertThat(set.event().poll()).isEmpty();
        assertThat(removals).containsExactly(true, false);
    }

    @Test
    void aSetRunsNoGuardForASyncThatIsDecided() {

        Probe<Object> winner = new Probe<>();
        CompletableFuture<Object> sync = prioritize(set.event(), winner).syncAsync();
        AtomicBoolean guarded = new AtomicBoolean();
        winner.last().claim();
        set.add(guard(() -> always(guarded.getAndSet(true))));
        winner.last().complete("won");
        assertThat(sync).isCompletedWithValue("won");
        assertThat(guarded).isFalse();
    }

    @Test
    void aPollOfASetWaitsForAMemberThatALaterPollHasInHand() throws Exception {

        AtomicInteger stage = new AtomicInteger();
        set.add(guard(() -> {
            stage.set(1);
            eventually("the later poll has the other member", () -> stage.compareAndSet(2, 3));
            return never();
        }));
        AtomicReference<Running<Object>> earlier = new AtomicReference<>();
        set.add(guard(() -> {
            if (stage.compareAndSet(1, 2)) {
                eventually("the earlier poll has let go of its member", () -> stage.get() == 3);
                earlier.get().asleep();
            }
            return always("ready");
        }));
        earlier.set(platform(() -> set.event().poll().getOrElse("missed")));
        eventually("the earlier poll has a member", () -> stage.get() == 1);
        assertThat(set.event().poll()).containsExactly("ready");
        assertThat(earlier.get().get()).isEqualTo("ready");
    }
}
