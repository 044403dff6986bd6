package dev.parley.events;

import static dev.parley.events.Event.choose;
import static dev.parley.events.Event.prioritize;
import static dev.parley.events.Event.select;
import static dev.parley.events.Event.timeout;
import static dev.parley.events.Event.withNack;
import static dev.parley.events.Unit.UNIT;
import static dev.parley.events.fixture.Running.platform;
import static dev.parley.events.fixture.Running.together;
import static dev.parley.events.fixture.Running.virtual;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.fixture.Running;
import dev.parley.events.fixture.Uncaught;
import dev.parley.events.sync.EventSet;
import dev.parley.events.sync.IVar;
import dev.parley.events.task.Manager;
import dev.parley.events.task.Outcome;
import dev.parley.events.task.Task;
import io.vavr.control.Option;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real threads at full speed: the faults that users of other channel libraries have met. */
@Tag("slow")
@ExtendWith(Uncaught.class)
class ContentionTest {
    private static final int UNBOUNDED = Integer.MAX_VALUE;

    private static <T> Channel<T> channel(int capacity) {
        return capacity == UNBOUNDED ? Channel.unbounded() : Channel.buffered(capacity);
    }

    private static void assertEachOnce(Stream<Integer> values, int count) {
        assertThat(values.mapToInt(n -> n).sorted().toArray())
                .isEqualTo(IntStream.range(0, count).toArray());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 16, UNBOUNDED})
    void valuesReceivedWithTinyTimeoutsEachArriveOnce(int capacity) throws Exception {
        int count = 100_000;
        Channel<Integer> channel = channel(capacity);
        Running<Object> sender = virtual(() -> {
            for (int i = 0; i < count; i++) {
                // Dawdling keeps the channel empty, so that the sends meet timeouts.
                for (int spins = i % 64; spins > 0; spins--) {
                    Thread.onSpinWait();
                }
                channel.send(i);
            }
            channel.close();
            return UNIT;
        });
        List<Integer> received = virtual(() -> {
                    Random random = new Random(capacity);
                    List<Integer> values = new ArrayList<>();
                    while (true) {
                        Option<Option<Integer>> next = channel.receiveOrClosedEvent()
                                .sync(ofNanos(random.nextBoolean() ? 0 : random.nextInt(50_001)));
                        if (next.contains(Option.none())) {
                            return values;
                        }
                        next.forEach(value -> values.add(value.get()));
                    }
                })
                .get();
        sender.get();
        assertThat(received.equals(IntStream.range(0, count).boxed().toList()))
                .as("each once, in order")
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, UNBOUNDED})
    void aChoiceTakesOneValueWhileAnotherArrives(int capacity) throws Exception {
        int rounds = 2_000;
        List<Channel<String>> empty = Stream.<Channel<String>>generate(() -> channel(capacity))
                .limit(rounds)
                .toList();
        AtomicInteger front = new AtomicInteger(-1);
        Running<Object> sender = platform(() -> {
            for (int i = 0; i < rounds; i++) {
                while (front.get() < i) {
                    Thread.yield();
                }
                empty.get(i).send("a");
            }
            return UNIT;
        });
        try {
            for (Channel<String> a : empty) {
                Channel<String> b = channel(capacity);
                b.sendEvent("b").syncAsync();
                front.incrementAndGet();
                String taken = select(a.receiveEvent(), b.receiveEvent());
                assertThat(taken.equals("a") ? b.tryReceive().get() : a.receive())
                        .isNotEqualTo(taken);
                assertThat(choose(a.receiveEvent(), b.receiveEvent()).poll()).isEmpty();
            }
        } finally {
            front.set(rounds);
        }
        sender.get();
    }

    @Test
    void aMillionReceivesThatBeatTheirTimeoutsFitInASmallHeap() throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process jvm = new ProcessBuilder(
                        java,
                        "-Xmx64m",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        MillionReceives.class.getName())
                .redirectErrorStream(true)
                .start();
        try {
            jvm.waitFor();
            assertThat(jvm.inputReader().lines()).endsWith("1000000");
        } finally {
            jvm.destroyForcibly();
        }
    }

    /** Async, since that is the form that sets a real timer. */
    static final class MillionReceives {
        public static void main(String[] arguments) {
            Channel<Integer> channel = Channel.rendezvous();
            Event<Integer> receive =
                    choose(channel.receiveEvent(), timeout(ofSeconds(100)).as(0));
            int total = 0;
            for (int i = 0; i < 1_000_000; i++) {
                CompletableFuture<Integer> sync = receive.syncAsync();
                channel.trySend(1);
                total += sync.join();
            }
            System.out.println(total);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void threadsThatEachSendAndReceiveInOneChoicePairUp(boolean throughSets) throws Exception {
        int count = 5_000;
        Channel<Integer> channel = Channel.rendezvous();
        List<List<Integer>> partners = together(2, self -> {
            Event<Integer> either = choose(channel.sendEvent(self).as(-1), channel.receiveEvent());
            EventSet<Integer> set = new EventSet<>();
            set.add(either);
            List<Integer> got = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                got.add((throughSets ? set.event() : either).sync());
            }
            return got;
        });
        assertThat(IntStream.range(0, count)
                        .mapToObj(i ->
                                partners.get(0).get(i) + " " + partners.get(1).get(i))
                        .distinct())
                .isSubsetOf("-1 0", "1 -1");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 16, UNBOUNDED})
    void sendersThatRaceACloseAreReceivedOrRefused(int capacity) throws Exception {
        for (int round = 0; round < 30; round++) {
            Channel<Integer> channel = channel(capacity);
            int closeAt = round;
            List<List<Integer>> values = together(5, self -> {
                List<Integer> mine = new ArrayList<>();
                if (self == 0) {
                    channel.forEach(value -> {
                        if (mine.size() == closeAt) {
                            channel.close();
                        }
                        mine.add(value);
                    });
                    return mine;
                }
                try {
                    for (int value = self; value < 2_000; value += 4) {
                        channel.send(value);
                        mine.add(value);
                    }
                } catch (ChannelClosedException expected) {
                    // That value was not sent.
                }
                return mine;
            });
            assertThat(values.getFirst().stream().sorted().toList())
                    .isEqualTo(values.stream()
                            .skip(1)
                            .flatMap(List::stream)
                            .sorted()
                            .toList());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void timedWaitsAndPollsAllReturnBesideAStalledSender(int capacity) throws Exception {
        Channel<Integer> idle = channel(capacity);
        Channel<Integer> full = channel(capacity);
        full.trySend(0);
        Running<Unit> stalled = platform(full.sendEvent(1)::sync).asleep();
        List<Boolean> committed = together(16, self -> {
            boolean any = false;
            for (int i = 0; i < 20; i++) {
                any |= choose(idle.receiveEvent(), full.sendEvent(2))
                                .sync(ofMillis(1))
                                .isDefined()
                        || full.trySend(3);
            }
            return any;
        });
        assertThat(committed).containsOnly(false);
        assertThat(full.receiveBatch(9)).endsWith(1).hasSize(capacity + 1);
        stalled.get();
    }

    @Test
    void tenThousandTasksSleepAtOnceAndAllWake() throws Exception {
        List<Task<Long>> sleepers = Stream.generate(() -> Task.spawn("sleeper", () -> {
                    long start = System.nanoTime();
                    Task.sleep(ofMillis(50));
                    return System.nanoTime() - start;
                }))
                .limit(10_000)
                .toList();
        for (Task<Long> sleeper : sleepers) {
            assertThat(sleeper.join()).isGreaterThanOrEqualTo(50_000_000);
        }
    }

    @Test
    void aServerStaysLiveBecauseEveryLosingRequestIsNacked() throws Exception {
        record Request(Channel<Integer> reply, Event<Unit> nack) {}
        int choices = 10_000;
        Channel<Request> requests = Channel.unbounded();
        Event<Integer> call = withNack(nack -> {
            Request request = new Request(Channel.rendezvous(), nack);
            requests.send(request);
            return request.reply().receiveEvent();
        });
        Manager<Integer> server = Manager.of(
                        "server",
                        0,
                        nacked -> requests.receiveEvent()
                                .then(request -> choose(
                                        request.reply().sendEvent(nacked).as(nacked),
                                        request.nack().as(nacked + 1))))
                .until(nacked -> nacked == 2 * choices)
                .start();
        virtual(() -> {
                    for (int i = 0; i < choices; i++) {
                        assertThat(select(call, call, call)).isEqualTo(2 * i);
                    }
                    return UNIT;
                })
                .get();
        assertThat(server.doneEvent().sync()).isEqualTo(new Outcome.Success<>(2 * choices));
    }

    @Test
    void whatASenderWroteIsSeenByTheReceiverAndOnARendezvousTheOtherWayToo() throws Exception {
        int rounds = 10_000;
        Channel<Unit> channel = Channel.rendezvous();
        int[][] written = new int[2][rounds];
        List<Integer> seen = together(2, self -> {
            int sum = 0;
            for (int i = 0; i < rounds; i++) {
                written[self][i] = 1;
                (self == 0 ? channel.sendEvent(UNIT) : channel.receiveEvent()).sync();
                sum += written[1 - self][i];
            }
            return sum;
        });
        assertThat(seen).containsExactly(rounds, rounds);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void aSharedSetDeliversEachValueOnceWhileItsMembersComeAndGo(int capacity) throws Exception {
        int each = 4_000;
        List<Channel<Integer>> channels = List.of(channel(capacity), channel(capacity));
        EventSet<Integer> inner = new EventSet<>();
        EventSet<Integer> outer = new EventSet<>();
        outer.add(inner.event());
        outer.add(channels.get(0).receiveEvent());
        inner.add(channels.get(1).receiveEvent());
        AtomicInteger left = new AtomicInteger(2 * each);
        IVar<Integer> done = new IVar<>();
        List<List<Integer>> got = together(5, self -> {
            List<Integer> mine = new ArrayList<>();
            if (self < 2) {
                for (int i = 0; i < each; i++) {
                    EventSet.Handle extra = (i % 2 == 0 ? inner : outer)
                            .add(channels.get(1 - self).receiveEvent());
                    channels.get(self).send(self * each + i);
                    extra.remove();
                }
                return mine;
            }
            Event<Integer> next = prioritize((self == 2 ? inner : outer).event(), done.readEvent());
            for (int value = next.sync(); value >= 0; value = next.sync()) {
                mine.add(value);
                if (left.decrementAndGet() == 0) {
                    done.put(-1);
                }
            }
            return mine;
        });
        assertEachOnce(got.stream().flatMap(List::stream), 2 * each);
    }

    @Test
    void aFutureThatIsCancelledAsItsValueArrivesHasOneOrTheOther() throws Exception {
        int count = 20_000;
        Channel<Integer> channel = Channel.rendezvous();
        List<List<Integer>> got = together(2, self -> {
            List<Integer> mine = new ArrayList<>();
            for (int i = 0; self == 0 && i < count; i++) {
                channel.send(i);
            }
            while (self == 1 && mine.size() < count && !Thread.interrupted()) {
                CompletableFuture<Integer> sync = channel.receiveEvent().syncAsync();
                if (!sync.cancel(false)) {
                    mine.add(sync.get());
                }
            }
            return mine;
        });
        assertEachOnce(got.get(1).stream(), count);
    }
}
