package dev.parley.events;

import static dev.parley.events.Event.always;
import static dev.parley.events.Event.choose;
import static dev.parley.events.Event.never;
import static dev.parley.events.Event.prioritize;
import static dev.parley.events.Unit.UNIT;
import static dev.parley.events.fixture.Conditions.assertCollected;
import static dev.parley.events.fixture.Running.virtual;
import static dev.parley.events.fixture.Throwing.raise;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.parley.events.fixture.Running;
import dev.parley.events.fixture.Uncaught;
import dev.parley.events.sync.EventSet;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import io.vavr.control.Option;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One thread plays every party, through async syncs, so each of these has one possible order. */
@ExtendWith(Uncaught.class)
class ChannelTest {
    private final List<Integer> dropped = new ArrayList<>();

    enum Kind {
        RENDEZVOUS(0),
        ONE(1),
        THREE(3),
        UNBOUNDED(-1),
        DROP_OLDEST(-1),
        DROP_NEWEST(-1);

        /** How many values make senders wait, or -1 if they never do. */
        final int capacity;

        Kind(int capacity) {
            this.capacity = capacity;
        }

        <T> Channel<T> make() {
            return switch (this) {
                case UNBOUNDED -> Channel.unbounded("c");
                case DROP_OLDEST -> Channel.dropOldest(1 << 17, value -> raise(new AssertionError(value)), "c");
                case DROP_NEWEST -> Channel.dropNewest(1 << 17, value -> raise(new AssertionError(value)), "c");
                default -> Channel.buffered(capacity, "c");
            };
        }
    }

    private static List<CompletableFuture<Unit>> offerAll(Channel<Integer> channel, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> channel.sendEvent(i).syncAsync())
                .toList();
    }

    private static List<Integer> drain(Channel<Integer> channel) {
        return Stream.generate(channel::tryReceive)
                .takeWhile(Option::isDefined)
                .map(Option::get)
                .toList();
    }

    private static List<ThrowingCallable> sendForms(Channel<Integer> channel) {
        return List.of(
                () -> channel.send(9),
                () -> channel.trySend(9),
                channel.sendEvent(9)::sync,
                channel.sendEvent(9)::poll);
    }

    private static List<ThrowingCallable> receiveForms(Channel<Integer> channel) {
        return List.of(
                channel::receive,
                channel::tryReceive,
                channel.receiveEvent()::sync,
                channel.receiveEvent()::poll,
                () -> channel.receiveBatch(2));
    }

    @ParameterizedTest
    @EnumSource
    void sendersAreServedInOrderAsRoomAppears(Kind kind) {
        Channel<Integer> channel = kind.make();
        List<CompletableFuture<Unit>> sends = offerAll(channel, 6);
        int room = kind.capacity < 0 ? 6 : kind.capacity;
        for (int i = 0; i < 6; i++) {
            assertThat(sends.stream().filter(Future::isDone))
                    .containsExactlyElementsOf(sends.subList(0, Math.min(6, room + i)));
            assertThat(channel.size()).isEqualTo(Math.min(room, 6 - i));
            assertThat(channel.tryReceive()).containsExactly(i);
        }
        assertThat(sends).allSatisfy(send -> assertThat(send).isCompletedWithValue(UNIT));
        assertThat(channel.tryReceive()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void receiversAreServedInOrderPastThoseThatLeft(Kind kind) {
        Channel<Integer> channel = kind.make();
        List<CompletableFuture<Integer>> receives =
                Stream.generate(channel.receiveEvent()::syncAsync).limit(6).toList();
        List.of(0, 2, 5).forEach(i -> receives.get(i).cancel(false));
        CompletableFuture<Integer> last = channel.receiveEvent().syncAsync();
        offerAll(channel, 4);
        assertThat(List.of(receives.get(1), receives.get(3), receives.get(4), last))
                .map(f -> f.getNow(null))
                .containsExactly(0, 1, 2, 3);
        assertThat(channel.size()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void aFullChannelRefusesATryAndKeepsNothingOfIt(int capacity) {
        Channel<Integer> channel = Channel.buffered(capacity);
        offerAll(channel, capacity);
        assertThat(channel.trySend(9)).isFalse();
        assertThat(channel.sendEvent(9).poll()).isEmpty();
        assertThat(drain(channel)).hasSize(capacity).doesNotContain(9);
    }

    @ParameterizedTest
    @EnumSource
    void aChannelMayAppearManyTimesInOneChoice(Kind kind) {
        Channel<Integer> channel = kind.make();
        Event<Integer> receive = channel.receiveEvent();
        CompletableFuture<Integer> first =
                prioritize(receive.wrap(n -> -n), receive, receive).syncAsync();
        CompletableFuture<Integer> second = choose(receive, receive).syncAsync();
        List.of(1, 2).forEach(channel::trySend);
        assertThat(first).isCompletedWithValue(-1);
        assertThat(second).isCompletedWithValue(2);
        assertThat(channel.trySend(3)).isEqualTo(kind.capacity != 0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSyncNeverMeetsItselfButMeetsItsLike(boolean sendFirst) throws Exception {
        Channel<String> channel = Channel.rendezvous();
        Function<String, Event<String>> both = name -> sendFirst
                ? prioritize(channel.sendEvent(name).as("sent"), channel.receiveEvent())
                : prioritize(channel.receiveEvent(), channel.sendEvent(name).as("sent"));
        assertThat(both.apply("alone").sync(ofNanos(1))).isEmpty();
        CompletableFuture<String> first = both.apply("first").syncAsync();
        assertThat(both.apply("second").poll()).containsExactly(sendFirst ? "sent" : "first");
        assertThat(first).isCompletedWithValue(sendFirst ? "second" : "sent");
    }

    @Test
    void aSyncOnBothEndsOfABufferUsesTheBuffer() throws Exception {
        Channel<Integer> channel = Channel.buffered(1);
        assertThat(prioritize(channel.receiveEvent(), channel.sendEvent(1)).sync())
                .isEqualTo(UNIT);
        assertThat(prioritize(channel.sendEvent(2), channel.receiveEvent()).sync())
                .isEqualTo(1);
        assertThat(channel.tryReceive()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void closeKeepsWhatIsBufferedAndRefusesEverySend(Kind kind) throws Exception {
        Channel<Integer> channel = kind.make();
        int kept = kind.capacity < 0 ? 5 : kind.capacity;
        List<CompletableFuture<Unit>> sends = offerAll(channel, 5);
        assertThat(channel.isClosed()).isFalse();
        channel.close();
        channel.close();
        channel.fail(new IOException("too late"));
        assertThat(channel.isClosed()).isTrue();
        assertThat(sends.subList(kept, 5))
                .allSatisfy(send -> assertThat(send.exceptionNow()).isInstanceOf(ChannelClosedException.class));
        assertThat(sendForms(channel))
                .allSatisfy(form -> assertThatThrownBy(form)
                        .isInstanceOf(ChannelClosedException.class)
                        .hasMessageStartingWith("send(c) found the channel closed; the value was not sent")
                        .hasNoCause());
        List<Integer> rest = new ArrayList<>();
        channel.forEach(rest::add);
        assertThat(rest).isEqualTo(IntStream.range(0, kept).boxed().toList());
        assertThat(receiveForms(channel))
                .allSatisfy(form -> assertThatThrownBy(form)
                        .isInstanceOf(ChannelClosedException.class)
                        .hasMessageStartingWith("receive(c) found the channel closed and drained")
                        .hasNoCause());
        assertThat(channel.receiveOrClosedEvent().sync()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void failMakesEveryFormThrowTheCauseOnceDrained(Kind kind) throws Exception {
        Channel<Integer> channel = kind.make();
        IOException cause = new IOException("cause");
        boolean buffered = channel.trySend(1);
        channel.fail(cause);
        channel.close();
        if (buffered) {
            assertThat(channel.receiveOrClosedEvent().sync()).containsExactly(1);
        }
        List<ThrowingCallable> forms = new ArrayList<>(sendForms(channel));
        forms.addAll(receiveForms(channel));
        forms.addAll(List.of(channel.receiveOrClosedEvent()::sync, () -> channel.forEach(value -> {})));
        assertThat(forms)
                .allSatisfy(form -> assertThatThrownBy(form)
                        .isInstanceOf(ChannelClosedException.class)
                        .hasMessageContaining("found the channel failed")
                        .hasMessageNotContaining("drained")
                        .hasCauseReference(cause));
    }

    @ParameterizedTest
    @EnumSource
    void closeWakesEveryWaitingReceiver(Kind kind) {
        Channel<Integer> channel = kind.make();
        Running<Integer> plain = virtual(channel::receive).asleep();
        CompletableFuture<Option<Integer>> reader =
                channel.receiveOrClosedEvent().syncAsync();
        channel.close();
        assertThat(reader).isCompletedWithValue(Option.none());
        assertThatThrownBy(plain::get).isInstanceOf(ChannelClosedException.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void closeKeepsThePriorityOfASyncThatWaitsOnBothEnds(boolean sendFirst) {
        Channel<String> channel = Channel.rendezvous();
        Event<String> send = channel.sendEvent("v").as("sent").recover(ChannelClosedException.class, closed -> "send");
        Event<String> receive = channel.receiveOrClosedEvent().as("receive");
        CompletableFuture<String> sync =
                (sendFirst ? prioritize(send, receive) : prioritize(receive, send)).syncAsync();
        channel.close();
        assertThat(sync).isCompletedWithValue(sendFirst ? "send" : "receive");
    }

    @Test
    void closeAnswersEveryWaiterBeforeAnyCanOvertakeAnother() {
        Channel<Integer> channel = Channel.rendezvous();
        Channel<String> other = Channel.unbounded();
        channel.receiveOrClosedEvent()
                .onCommit(none -> other.trySend("overtaken"))
                .syncAsync();
        CompletableFuture<String> second = prioritize(
                        channel.receiveOrClosedEvent().as("closed"), other.receiveEvent())
                .syncAsync();
        channel.close();
        assertThat(second).isCompletedWithValue("closed");
    }

    @ParameterizedTest
    @EnumSource
    void aValueCanBeHadBesideAClosedChannel(Kind kind) throws Exception {
        Channel<Integer> closed = kind.make();
        Channel<Integer> open = kind.make();
        closed.close();
        offerAll(open, 1);
        Event<Option<Integer>> either = choose(closed.receiveOrClosedEvent(), open.receiveOrClosedEvent());
        assertThat(Stream.generate(either::syncUninterruptibly).limit(100).filter(Option::isDefined))
                .containsExactly(Option.some(0));
    }

    @Test
    void forEachPassesOnWhatItsActionThrows() {
        Channel<Integer> channel = Channel.unbounded();
        offerAll(channel, 3);
        for (Exception failure : List.of(new IOException(), new ChannelClosedException("another channel", null))) {
            assertThatThrownBy(() -> channel.forEach(value -> raise(failure))).isSameAs(failure);
        }
        assertThat(drain(channel)).containsExactly(2);
    }

    @ParameterizedTest
    @EnumSource
    void anInterruptedThreadCommitsNothingButMayTryAndClose(Kind kind) {
        Channel<Integer> channel = kind.make();
        CompletableFuture<Integer> receiver = channel.receiveEvent().syncAsync();
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> channel.send(1))
                .isInstanceOf(InterruptedException.class)
                .hasMessage("send(c) was interrupted");
        offerAll(channel, 2);
        Thread.currentThread().interrupt();
        assertThatThrownBy(channel::receive)
                .isInstanceOf(InterruptedException.class)
                .hasMessage("receive(c) was interrupted");
        assertThat(receiver).isCompletedWithValue(0);
        Thread.currentThread().interrupt();
        assertThat(channel.tryReceive()).containsExactly(1);
        channel.receiveEvent().syncAsync();
        assertThat(channel.trySend(2)).isTrue();
        channel.close();
        assertThat(Thread.interrupted()).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void aBatchTakesWhatIsBufferedAndOnOfferInOneCommit(Kind kind) throws Exception {
        Channel<Integer> channel = kind.make();
        List<CompletableFuture<Unit>> sends = offerAll(channel, 8);
        assertThat(channel.receiveBatch(1)).containsExactly(0);
        assertThat(channel.receiveBatch(2)).containsExactly(1, 2);
        assertThat(channel.receiveBatch(Integer.MAX_VALUE)).containsExactly(3, 4, 5, 6, 7);
        assertThat(sends).allSatisfy(send -> assertThat(send).isCompletedWithValue(UNIT));
        CompletableFuture<List<Integer>> waiting = channel.receiveBatchEvent(5).syncAsync();
        channel.send(8);
        waiting.getNow(null).add(9);
        assertThat(waiting).isCompletedWithValue(List.of(8, 9));
    }

    @Test
    void aBatchTakesOneValueFromEachSyncAndNoneFromItsOwn() throws Exception {
        Channel<Object> channel = Channel.rendezvous();
        prioritize(channel.sendEvent(List.of(1)), channel.sendEvent(2)).syncAsync();
        channel.sendEvent(3).syncAsync();
        assertThat(prioritize(channel.sendEvent(4), channel.receiveBatchEvent(9))
                        .sync())
                .isEqualTo(List.of(List.of(1), 3));
    }

    @Test
    void aBatchDrainsAClosedChannel() throws Exception {
        Channel<Integer> channel = Channel.buffered(2);
        offerAll(channel, 3);
        channel.close();
        assertThat(channel.receiveBatch(5)).containsExactly(0, 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDroppingChannelHandsOverEachDroppedValueFromEveryForm(boolean oldest) throws Exception {
        Channel<Integer> channel = oldest ? Channel.dropOldest(2, dropped::add) : Channel.dropNewest(2, dropped::add);
        offerAll(channel, 2);
        assertThat(dropped).isEmpty();
        channel.send(2);
        assertThat(channel.trySend(3)).isTrue();
        assertThat(channel.sendEvent(4).sync()).isEqualTo(UNIT);
        assertThat(prioritize(always(UNIT), channel.sendEvent(5)).sync()).isEqualTo(UNIT);
        assertThat(dropped).isEqualTo(oldest ? List.of(0, 1, 2) : List.of(2, 3, 4));
        assertThat(drain(channel)).isEqualTo(oldest ? List.of(3, 4) : List.of(0, 1));
    }

    @Test
    void aDropCallbackRunsUnderNoLockAndItsFailureReachesTheSender() {
        AtomicReference<Channel<Integer>> channel = new AtomicReference<>();
        channel.set(Channel.dropOldest(
                1,
                value -> raise(new IllegalArgumentException(
                        value + " of " + channel.get().size())),
                "c"));
        channel.get().trySend(1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> channel.get().send(2))
                .withMessage("1 of 1");
        assertThat(drain(channel.get())).containsExactly(2);
    }

    @Test
    void aBufferKeepsItsOrderAsItWrapsGrowsAndShrinks() {
        int large = (1 << 16) + 5;
        for (Channel<Integer> channel : List.<Channel<Integer>>of(
                Channel.unbounded(), Channel.buffered(large), Channel.buffered(Integer.MAX_VALUE))) {
            for (int count : new int[] {3, 9, 5, large, 7, 2_000, 20}) {
                IntStream.range(0, count).forEach(channel::trySend);
                assertThat(drain(channel))
                        .isEqualTo(IntStream.range(0, count).boxed().toList());
            }
        }
        Channel<Integer> bounded = Channel.buffered(large);
        assertThat(IntStream.range(0, 2 * large).filter(bounded::trySend).count())
                .isEqualTo(large);
    }

    @Test
    void anIdleChannelHoldsNothing() throws Exception {
        List<WeakReference<?>> values = new ArrayList<>();
        Supplier<Object> value = () -> {
            Object fresh = new Object();
            values.add(new WeakReference<>(fresh));
            return fresh;
        };
        List<Object> holders = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            Channel<Object> channel = kind.make();
            Event<Object> receive = choose(channel.receiveEvent(), never());
            holders.addAll(List.of(channel, receive, receive.as("done").syncAsync()));
            for (int i = 0; i < 5; i++) {
                holders.add(channel.sendEvent(value.get()).syncAsync());
            }
            try (Installed installed = Host.forbidParking("no")) {
                catchThrowable(() -> channel.send(value.get()));
            }
            // Takes only what is left, so that nobody clears up after the refused send.
            for (int i = kind.capacity < 0 ? 5 : 4; i > 0; i--) {
                receive.sync();
            }
        }
        assertCollected(values, holders);
    }

    @Test
    void badArgumentsAreRefusedWhereTheyArePassed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Channel.buffered(-1))
                .withMessageStartingWith("buffered: the capacity is -1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Channel.dropOldest(0, value -> {}))
                .withMessageStartingWith("dropOldest: the capacity is 0");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Channel.dropNewest(-1, value -> {}))
                .withMessageStartingWith("dropNewest: the capacity is -1");
        Channel<Integer> channel = Channel.unbounded();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> channel.receiveBatchEvent(0))
                .withMessageContaining("is 0, but must be positive");
        channel.trySend(1);
        Map.<String, ThrowingCallable>of(
                        "send: the value", () -> channel.send(null),
                        "trySend: the value", () -> channel.trySend(null),
                        "sendEvent: the value", () -> channel.sendEvent(null),
                        "fail: the cause", () -> channel.fail(null),
                        "forEach: the action", () -> channel.forEach(null),
                        "dropOldest: the callback", () -> Channel.dropOldest(1, null),
                        "rendezvous: the name", () -> Channel.rendezvous(null),
                        "buffered: the name", () -> Channel.buffered(1, null),
                        "unbounded: the name", () -> Channel.unbounded(null))
                .forEach((what, call) ->
                        assertThatNullPointerException().isThrownBy(call).withMessage(what + " must not be null"));
        assertThat(drain(channel)).containsExactly(1);
    }

    @Test
    void aLargeBufferTakesMemoryOnlyAsItFills() {
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (IntFunction<Channel<Integer>> kind : List.<IntFunction<Channel<Integer>>>of(
                Channel::buffered, capacity -> Channel.dropOldest(capacity, dropped -> {}))) {
            kind.apply(1).trySend(1);
            long before = threads.getCurrentThreadAllocatedBytes();
            kind.apply(1_000_000).trySend(1);
            assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(1_000);
        }
    }

    @Test
    void aCloseRefusesASenderThatQueuedBehindAReceiveWhichHasLeft() {
        Channel<Object> channel = Channel.rendezvous();
        EventSet<Object> set = new EventSet<>();
        EventSet.Handle receive = set.add(channel.receiveEvent());
        CompletableFuture<Object> sync =
                prioritize(set.event(), channel.sendEvent("x")).syncAsync();
        receive.remove();
        channel.close();
        assertThatThrownBy(() -> sync.getNow("waiting")).hasCauseInstanceOf(ChannelClosedException.class);
    }
}
