package dev.parley.events;

import static dev.parley.events.Event.always;
import static dev.parley.events.Event.choose;
import static dev.parley.events.Event.guard;
import static dev.parley.events.Event.never;
import static dev.parley.events.Event.prioritize;
import static dev.parley.events.Event.timeout;
import static dev.parley.events.Event.withNack;
import static dev.parley.events.Unit.UNIT;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.fixture.ManualClock;
import dev.parley.events.fixture.Probe;
import dev.parley.events.fixture.Uncaught;
import dev.parley.events.sync.Broadcast;
import dev.parley.events.sync.EventSet;
import dev.parley.handler.host.TestHost;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(Uncaught.class)
class ChoiceTest {
    private static final int DRAWS = 3_000;

    @RegisterExtension
    final ManualClock clock = new ManualClock();

    private final Event<String> a = always("a");
    private final Event<String> b = always("b");
    private final Event<String> c = always("c");
    private final Event<String> idle = Channel.<String>rendezvous().receiveEvent();

    /** The draws are seeded, and the margin is five standard deviations. */
    private static void assertUniform(Event<String> event, String... winners) throws InterruptedException {
        Map<String, Integer> wins = new HashMap<>();
        for (int i = 0; i < DRAWS; i++) {
            wins.merge(event.sync(), 1, Integer::sum);
        }
        int share = DRAWS / winners.length;
        assertThat(wins).containsOnlyKeys(winners);
        assertThat(wins.values()).allSatisfy(count -> assertThat(count).isBetween(share - 137, share + 137));
    }

    @Test
    void chooseIsUniformHoweverItNests() throws Exception {
        assertUniform(choose(a, b), "a", "b");
        assertUniform(choose(a, b, c), "a", "b", "c");
        assertUniform(choose(a, choose(b, c)), "a", "b", "c");
        assertUniform(choose(guard(() -> choose(a, b).wrap(x -> x)), c.onAbort(() -> {})), "a", "b", "c");
    }

    @Test
    void chooseIsUniformHoweverItIsPadded() throws Exception {
        assertUniform(choose(a, b, idle, never(), idle, idle, c), "a", "b", "c");
        List<Event<String>> wide = new ArrayList<>(Collections.nCopies(40, idle));
        wide.addAll(30, List.of(a, b));
        wide.add(c);
        assertUniform(choose(wide), "a", "b", "c");
    }

    @Test
    void chooseIsUniformBesideBranchesThatOnlyLookReady() throws Exception {
        EventSet<String> empty = new EventSet<>();
        assertUniform(choose(empty.event(), a, b, empty.event(), empty.event(), c), "a", "b", "c");
    }

    @Test
    void chooseIsUniformOverEveryWayOfBeingReady() throws Exception {
        Channel<String> full = Channel.unbounded();
        Channel<String> closed = Channel.rendezvous();
        Channel<String> attended = Channel.rendezvous();
        closed.close();
        for (int i = 0; i < DRAWS; i++) {
            full.send("value");
            attended.sendEvent("partner").syncAsync();
        }
        assertUniform(
                choose(
                        full.receiveEvent(),
                        attended.receiveEvent(),
                        closed.receiveOrClosedEvent().as("close")),
                "value",
                "partner",
                "close");
        assertUniform(
                choose(
                        full.sendEvent("v").as("room"),
                        timeout(Duration.ZERO).as("time"),
                        Event.from(CompletableFuture.completedFuture("future"))),
                "room",
                "time",
                "future");
    }

    @Test
    void aPrioritizeInsideAChooseCountsAsOneBranch() throws Exception {
        assertUniform(choose(prioritize(idle, a, b, b), c), "a", "c");
        assertUniform(prioritize(idle, choose(a, b), c), "a", "b");
        assertUniform(choose(prioritize(idle, idle), a, prioritize(choose(idle, b), c)), "a", "b");
        assertUniform(prioritize(prioritize(idle, a), b), "a");
    }

    @Test
    void prioritizeNeverDropsTheLastMessage() {
        Channel<String> data = Channel.buffered(1);
        Channel<String> done = Channel.rendezvous();
        Event<String> next =
                prioritize(data.receiveEvent(), done.receiveOrClosedEvent().as("done"));
        data.trySend("last");
        done.close();
        assertThat(List.of(next.poll().get(), next.poll().get())).containsExactly("last", "done");
    }

    @Test
    void anEmptyChoiceIsNever() {
        for (Event<Object> empty :
                List.<Event<Object>>of(choose(), prioritize(), choose(List.of()), choose(choose(), prioritize()))) {
            assertThat(empty.poll()).isEmpty();
            CompletableFuture<Object> waiting = empty.syncAsync();
            assertThat(waiting.cancel(false)).isTrue();
        }
    }

    @Test
    void aChoiceCopiesItsBranches() throws Exception {
        List<Event<String>> branches = new ArrayList<>(List.of(a, b));
        Iterable<Event<String>> iterable = branches::iterator;
        @SuppressWarnings("unchecked")
        Event<String>[] array = (Event<String>[]) branches.toArray(new Event<?>[0]);
        List<Event<String>> choices = List.of(prioritize(branches), prioritize(iterable), prioritize(array));
        Event<String> uniform = choose(iterable);
        branches.set(0, c);
        array[0] = c;
        for (Event<String> choice : choices) {
            assertUniform(choice, "a");
        }
        assertUniform(uniform, "a", "b");
    }

    @Test
    void buildingAnEventDoesNothing() {
        Probe<String> probe = new Probe<>();
        Channel<String> channel = Channel.buffered(1);
        CompletableFuture<String> future = new CompletableFuture<>();
        AtomicInteger calls = new AtomicInteger();
        choose(
                        probe,
                        channel.sendEvent("v"),
                        Event.from(future),
                        timeout(ofSeconds(1)),
                        guard(() -> always(calls.incrementAndGet())))
                .onAbort(calls::incrementAndGet)
                .toString();
        assertThat(List.of(
                        probe.offered.size(),
                        channel.size(),
                        future.getNumberOfDependents(),
                        clock.timers(),
                        calls.get()))
                .containsOnly(0);
    }

    @Test
    void oneEventServesManySyncsAtOnce() {
        Channel<Integer> channel = Channel.rendezvous();
        Event<Integer> shared =
                choose(choose(channel.receiveEvent().wrap(n -> n + 1), never()).wrap(n -> n * 10), never());
        List<CompletableFuture<Integer>> syncs =
                Stream.generate(shared::syncAsync).limit(3).toList();
        List.of(1, 2, 3).forEach(channel::trySend);
        assertThat(syncs).map(sync -> sync.getNow(null)).containsExactly(20, 30, 40);
    }

    @Test
    void onlyOneBranchCommits() {
        Channel<Integer> left = Channel.unbounded();
        Channel<Integer> right = Channel.unbounded();
        Event<Unit> either = choose(left.sendEvent(1), right.sendEvent(2), left.sendEvent(3));
        for (int i = 1; i <= 20; i++) {
            assertThat(either.poll()).containsExactly(UNIT);
            assertThat(left.size() + right.size()).isEqualTo(i);
        }
    }

    @Test
    void theSoonestTimeoutWinsOnTheDotWithOneTimer() {
        CompletableFuture<Integer> sync = prioritize(after(30, 1), after(20, 2), after(20, 3), after(40, 4))
                .syncAsync();
        assertThat(clock.timers()).isOne();
        clock.advance(19);
        assertThat(sync).isNotDone();
        clock.advance(1);
        assertThat(sync).isCompletedWithValue(2);
    }

    @Test
    void aTimeoutsClockStartsAtEachSync() {
        Event<Integer> timeout = after(10, 1);
        for (int i = 0; i < 2; i++) {
            clock.advance(100);
            CompletableFuture<Integer> sync = timeout.syncAsync();
            clock.advance(9);
            assertThat(sync).isNotDone();
            clock.advance(1);
            assertThat(sync).isCompletedWithValue(1);
        }
    }

    @Test
    void noTimeIsReadyAtOnceAndAHugeOneNever() throws Exception {
        assertThat(timeout(Duration.ZERO).poll()).containsExactly(UNIT);
        assertThat(timeout(ofSeconds(Long.MIN_VALUE)).poll()).containsExactly(UNIT);
        assertThat(prioritize(after(0, 1), always(2)).sync()).isEqualTo(1);
        assertThat(after(1, 1).poll()).isEmpty();
        assertThat(idle.sync(ofSeconds(-1))).isEmpty();
        assertThat(a.sync(ofSeconds(-1))).containsExactly("a");
        assertThat(timeout(ChronoUnit.FOREVER.getDuration()).syncAsync()).isNotDone();
        assertThat(clock.timers()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aWrappedTimeoutThatLosesIsWithdrawnInEveryPosition(int position) {
        Channel<Integer> channel = Channel.rendezvous();
        List<Event<Integer>> branches = new ArrayList<>(List.of(channel.receiveEvent(), never()));
        branches.add(position, guard(() -> after(10, -1)).wrap(n -> n));
        CompletableFuture<Integer> sync = choose(branches).syncAsync();
        assertThat(clock.timers()).isOne();
        channel.trySend(7);
        assertThat(sync).isCompletedWithValue(7);
        assertThat(clock.timers()).isZero();
    }

    @Test
    void depthCostsNoStack() throws Exception {
        int depth = 100_000;
        AtomicInteger aborts = new AtomicInteger();
        List<UnaryOperator<Event<Integer>>> layers = List.of(
                event -> event.wrap(n -> n + 1),
                event -> choose(never(), event).wrap(n -> n + 1),
                event -> prioritize(choose(event, never()), never()).wrap(n -> n + 1),
                event ->
                        withNack(nack -> event.onAbort(aborts::incrementAndGet)).wrap(n -> n + 1),
                event -> event.then(n -> always(n + 1)));
        for (UnaryOperator<Event<Integer>> layer : layers) {
            Event<Integer> deep = always(0);
            for (int i = 0; i < depth; i++) {
                deep = layer.apply(deep);
            }
            assertThat(deep.sync()).isEqualTo(depth);
            assertThat(deep.toString()).hasSizeLessThan(200);
            assertThat(prioritize(always(-1), deep).sync()).isEqualTo(-1);
        }
        assertThat(aborts).hasValue(depth);
        assertThat(countDown(depth).sync()).isEqualTo("lift-off");
    }

    @Test
    void aMillionBranchesWaitAndOneWins() {
        Channel<String> channel = Channel.rendezvous();
        List<Event<String>> branches = new ArrayList<>(Collections.nCopies(1_000_000, idle));
        branches.set(777_777, channel.receiveEvent());
        CompletableFuture<String> sync = choose(branches).syncAsync();
        assertThat(channel.trySend("v")).isTrue();
        assertThat(sync).isCompletedWithValue("v");
    }

    private static Event<String> countDown(int from) {
        return from == 0 ? always("lift-off") : always(from - 1).then(ChoiceTest::countDown);
    }

    private static Event<Integer> after(long nanos, int value) {
        return timeout(ofNanos(nanos)).as(value);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSyncThatIsWaitingAtACloseGetsItsFirstBranchAsALaterOneWould(boolean ofBroadcast) {
        List<Integer> kinds = ofBroadcast ? List.of(0, 1, 2) : List.of(0, 1, 2, 3);
        for (int first : kinds) {
            for (int second : kinds) {
                Channel<Integer> channel = Channel.rendezvous();
                Broadcast<Integer> broadcast = new Broadcast<>(1);
                Receiver<Integer> end = ofBroadcast ? broadcast.subscribe() : channel;
                List<Event<?>> branches =
                        List.of(end.closedEvent(), end.drainedEvent(), end.receiveEvent(), channel.sendEvent(1));
                Event<String> choice = Event.prioritize(
                        branches.get(first).as("first").recover(ChannelClosedException.class, closed -> "first"),
                        branches.get(second).as("second").recover(ChannelClosedException.class, closed -> "second"));
                CompletableFuture<String> waiting = choice.syncAsync();
                (ofBroadcast ? broadcast : channel).close();

                assertThat(waiting).as("%s", choice).isCompletedWithValue("first");
                assertThat(choice.poll()).containsExactly("first");
            }
        }
    }

    @Test
    void aSyncDecidedJustBeforeItsNextOfferLeavesTheWaiterWhereItIs() throws Exception {
        Channel<Object> channel = Channel.rendezvous();
        CompletableFuture<Unit> sender = channel.sendEvent("kept").syncAsync();
        Probe<Object> first = new Probe<>();
        Probe<Object> late = new Probe<>(offer -> {
            first.last().commit("first");
            ((Primitive<Object>) channel.receiveEvent()).offer(offer);
        });
        assertThat(prioritize(first, late).sync()).isEqualTo("first");
        assertThat(sender).isNotDone();
        assertThat(channel.tryReceive()).containsExactly("kept");
    }

    @Test
    void aHugeChoiceOnBothEndsOfOneChannelIsNotQuadratic() {
        Channel<Object> channel = Channel.rendezvous();
        List<Event<?>> branches = new ArrayList<>(Collections.nCopies(300_000, channel.sendEvent("x")));
        branches.addAll(Collections.nCopies(300_000, channel.receiveEvent()));
        assertThat(prioritize(branches).poll()).isEmpty();
    }

    @Test
    void twoChoicesBothWaitOnOneChannel() {
        Channel<Object> channel = Channel.rendezvous();
        List<CompletableFuture<Object>> syncs = IntStream.range(0, 2)
                .mapToObj(i -> prioritize(new Probe<>(), channel.receiveEvent()).syncAsync())
                .toList();
        assertThat(List.of(channel.trySend(0), channel.trySend(1))).containsOnly(true);
        assertThat(syncs).extracting(CompletableFuture::resultNow).containsExactly(0, 1);
    }

    @Test
    void aWideChoiceIsUniformToo() {
        int[] wins = new int[32];
        Event<Integer> wide = choose(IntStream.range(0, wins.length)
                .mapToObj(i -> i % 2 == 0 ? always(i) : Event.<Integer>never())
                .toList());
        TestHost.run(1, () -> {
            for (int i = 0; i < 3_200; i++) {
                wins[wide.sync()]++;
            }
        });
        for (int i = 0; i < wins.length; i += 2) {
            assertThat(wins[i]).isBetween(140, 260);
        }
    }
}
