package dev.parley.events.sync;

import static dev.parley.events.sync.Broadcast.WhenFull.DISCONNECT;
import static dev.parley.events.sync.Broadcast.WhenFull.DROP_OLDEST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.ChannelClosedException;
import dev.parley.events.Receiver;
import dev.parley.events.fixture.Running;
import dev.parley.events.fixture.Uncaught;
import dev.parley.events.task.Task;
import dev.parley.handler.host.TestHost;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Uncaught.class)
class BroadcastTest {
    private final Broadcast<Integer> broadcast = new Broadcast<>(2, "prices");

    @Test
    void aSubscriberGetsOnlyWhatIsSentWhileItIsSubscribed() throws Exception {
        broadcast.send(1);
        var subscription = broadcast.subscribe();
        broadcast.send(2);
        subscription.close();
        subscription.close();
        broadcast.send(3);
        assertThat(drain(subscription)).containsExactly(2);
        assertThat(broadcast.subscribers()).isZero();
    }

    @Test
    void aSendThatAFullBufferHoldsUpReachesAllOrNone() throws Exception {
        var slow = broadcast.subscribe();
        var fast = broadcast.subscribe(10, Broadcast.WhenFull.WAIT);
        broadcast.send(1);
        broadcast.send(2);
        assertThat(broadcast.trySend(3)).isFalse();
        assertThat(broadcast.sendEvent(4).syncAsync().cancel(false)).isTrue();
        var waiting = List.of(
                broadcast.sendEvent(5).syncAsync(), broadcast.sendEvent(6).syncAsync());
        assertThat(fast.size()).isEqualTo(2);

        assertThat(slow.receiveBatch(5)).containsExactly(1, 2);

        assertThat(waiting).allSatisfy(send -> assertThat(send).isCompleted());
        assertThat(fast.receiveBatch(3)).containsExactly(1, 2, 5);
        assertThat(slow.receiveBatch(5)).containsExactly(5, 6);
    }

    @Test
    void closingAFullSubscriptionFreesTheSenders() throws Exception {
        var first = broadcast.subscribe();
        var second = broadcast.subscribe();
        broadcast.send(1);
        broadcast.send(2);
        var waiting = broadcast.sendEvent(3).syncAsync();

        first.close();
        assertThat(drain(first)).containsExactly(1, 2);
        assertThat(waiting).isNotDone();
        second.close();
        assertThat(waiting).isCompleted();
    }

    @Test
    void aSlowSubscriberMayLoseItsOldestValuesOrItsSubscription() throws Exception {
        var cut = broadcast.subscribe(DISCONNECT);
        var lossy = broadcast.subscribe(DROP_OLDEST);
        var roomy = broadcast.subscribe(5, DISCONNECT);
        for (int i = 1; i <= 5; i++) {
            assertThat(broadcast.trySend(i)).isTrue();
        }
        assertThat(broadcast.subscribers()).isEqualTo(2);
        broadcast.close();

        assertThat(drain(roomy)).containsExactly(1, 2, 3, 4, 5);
        assertThat(drain(lossy)).containsExactly(4, 5);
        assertThat(lossy.dropped()).isEqualTo(3);
        assertThat(cut.receiveBatch(9)).containsExactly(1, 2);
        assertThatThrownBy(() -> drain(cut))
                .isInstanceOf(ChannelClosedException.class)
                .cause()
                .hasMessageContaining("more than 2 values behind");
    }

    @Test
    void aFailureRefusesSendersAtOnceAndReceiversOnceDrained() throws Exception {
        var subscription = broadcast.subscribe();
        broadcast.send(1);
        broadcast.send(2);
        var waiting = broadcast.sendEvent(3).syncAsync();
        IOException cause = new IOException();

        broadcast.fail(cause);
        broadcast.close();

        assertThat(waiting.exceptionNow()).isInstanceOf(ChannelClosedException.class);
        assertThatThrownBy(() -> broadcast.trySend(4)).hasMessageContaining("send(prices)");
        assertThat(subscription.receiveBatch(9)).containsExactly(1, 2);
        assertThatThrownBy(subscription::tryReceive).hasCauseReference(cause);
        assertThatThrownBy(broadcast.subscribe()::receive).hasCauseReference(cause);
    }

    @Test
    void everySubscriberSeesOneOrderUnderAnySchedule() {
        TestHost.explore(50, () -> {
            Broadcast<Integer> news = new Broadcast<>(1);
            var readers = IntStream.range(0, 3)
                    .mapToObj(i -> news.subscribe())
                    .map(subscription -> Task.spawn("reader", () -> drain(subscription)))
                    .toList();
            var other = Task.spawn("sender", () -> sendAll(news, 0, 3));
            sendAll(news, 3, 6);
            other.join();
            news.close();
            for (Task<List<Integer>> reader : readers) {
                assertThat(reader.join())
                        .hasSize(6)
                        .isEqualTo(readers.getFirst().join());
            }
        });
    }

    @Test
    void realThreadsLoseNothingWhileSubscribersComeAndGo() throws Exception {
        var readers = IntStream.range(0, 3)
                .mapToObj(i -> broadcast.subscribe())
                .map(subscription -> Running.virtual(() -> drain(subscription)))
                .toList();
        Running.together(3, index -> {
            for (int i = 0; index == 2 && i < 2_000; i++) {
                broadcast.subscribe(1, Broadcast.WhenFull.WAIT).close();
            }
            return index == 2 ? 0 : sendAll(broadcast, index * 2_000, index * 2_000 + 2_000);
        });
        broadcast.close();
        List<Integer> first = readers.getFirst().get();
        assertThat(first.stream().sorted().toList())
                .isEqualTo(IntStream.range(0, 4_000).boxed().toList());
        for (Running<List<Integer>> reader : readers) {
            assertThat(reader.get()).isEqualTo(first);
        }
    }

    @Test
    void badArgumentsAreRefused() {
        assertThatThrownBy(() -> new Broadcast<>(0)).hasMessageContaining("must be positive");
        assertThatThrownBy(() -> broadcast.subscribe(0, DISCONNECT)).hasMessageContaining("must be positive");
        assertThatThrownBy(() -> broadcast.subscribe().receiveBatchEvent(0)).hasMessageContaining("must be positive");
        assertThatThrownBy(() -> broadcast.sendEvent(null)).hasMessageContaining("must not be null");
    }

    private static int sendAll(Broadcast<Integer> target, int from, int to) throws InterruptedException {
        for (int i = from; i < to; i++) {
            target.send(i);
        }
        return to - from;
    }

    private static List<Integer> drain(Receiver<Integer> receiver) throws InterruptedException {
        List<Integer> values = new ArrayList<>();
        receiver.forEach(values::add);
        return values;
    }
}
