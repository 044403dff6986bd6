package dev.parley.events.flow;

import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.Channel;
import dev.parley.events.Receiver;
import dev.parley.events.Unit;
import dev.parley.events.fixture.Running;
import dev.parley.events.fixture.Uncaught;
import dev.parley.events.sync.Broadcast;
import dev.parley.events.sync.IVar;
import dev.parley.events.task.Task;
import dev.parley.handler.host.TestHost;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(Uncaught.class)
class FlowsTest {
    private final List<Object> calls = new ArrayList<>();

    private final Flow.Subscription recording = new Flow.Subscription() {
        @Override
        public void request(long count) {
            calls.add(count);
        }

        @Override
        public void cancel() {
            calls.add("cancel");
        }
    };

    @Test
    void aPublisherTakesOnlyWhatIsRequestedAndEndsWithoutFurtherDemand() {
        TestHost.explore(20, () -> {
            Channel<Integer> channel = filled(3);
            Recorder subscriber = new Recorder();
            Flows.publisher(channel).subscribe(subscriber);
            subscriber.subscription.request(2);
            channel.close();
            Task.sleep(ofNanos(1));
            assertThat(subscriber.signals).containsExactly(0, 1);
            assertThat(channel.size()).isOne();

            subscriber.subscription.request(1);
            Task.sleep(ofNanos(1));
            assertThat(subscriber.signals).containsExactly(0, 1, 2, "complete");
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSubscriberWithNoDemandHearsOfTheEndWhenOthersDrainTheSource(boolean failed) {
        TestHost.explore(20, () -> {
            Channel<Integer> channel = filled(3);
            Broadcast<Integer> broadcast = new Broadcast<>(3);
            Receiver<Integer> subscription = broadcast.subscribe();
            FlowReceiver<Integer> flow = new FlowReceiver<>(3);
            IntStream.range(0, 3).forEach(broadcast::trySend);
            IntStream.range(0, 3).forEach(flow::onNext);
            IOException cause = new IOException();
            if (failed) {
                channel.fail(cause);
                broadcast.fail(cause);
                flow.onError(cause);
            } else {
                channel.close();
                broadcast.close();
                flow.onComplete();
            }
            for (Receiver<Integer> source : List.of(channel, subscription, flow)) {
                Recorder idle = new Recorder();
                Flows.publisher(source).subscribe(idle);
                source.receive();
                if (source != flow) {
                    // A wait on a flow is a wait on the outside, for which virtual time stands still.
                    Task.sleep(ofNanos(1));
                }
                assertThat(idle.signals).isEmpty();
                source.receiveBatch(2);
                idle.ended.read();
                assertThat(idle.signals).containsExactly(failed ? cause : "complete");
            }
        });
    }

    @Test
    void aCancelLosesNoValue() {
        TestHost.explore(100, () -> {
            Channel<Integer> channel = Channel.buffered(2);
            Recorder subscriber = new Recorder();
            Flows.publisher(channel).subscribe(subscriber);
            subscriber.subscription.request(Long.MAX_VALUE);
            subscriber.subscription.request(Long.MAX_VALUE);
            channel.send(0);
            channel.send(1);
            subscriber.subscription.cancel();
            Task.sleep(ofNanos(1));
            channel.close();
            channel.forEach(subscriber.signals::add);
            assertThat(subscriber.signals).containsExactly(0, 1);
        });
    }

    @Test
    void eachSubscriberToABroadcastGetsEverythingUntilItCancels() {
        TestHost.explore(20, () -> {
            Broadcast<Integer> broadcast = new Broadcast<>(1);
            Recorder eager = new Recorder();
            Recorder idle = new Recorder();
            Flows.publisher(broadcast).subscribe(eager);
            Flows.publisher(broadcast).subscribe(idle);
            eager.subscription.request(9);
            broadcast.send(0);
            Task.sleep(ofNanos(1));
            assertThat(broadcast.trySend(1)).isFalse();

            idle.subscription.cancel();
            broadcast.send(1);
            IOException cause = new IOException();
            broadcast.fail(cause);
            Task.sleep(ofNanos(1));
            assertThat(eager.signals).containsExactly(0, 1, cause);
            assertThat(idle.signals).isEmpty();
        });
    }

    @Test
    void aReceiverRequestsOnlyWhatItHasRoomFor() throws Exception {
        FlowReceiver<Integer> receiver = new FlowReceiver<>(4);
        receiver.onSubscribe(recording);
        IntStream.range(0, 4).forEach(receiver::onNext);
        receiver.receive();
        receiver.tryReceive();
        assertThat(calls).containsExactly(4L);
        receiver.receiveEvent().sync();
        IntStream.range(4, 7).forEach(receiver::onNext);
        assertThat(receiver.receiveBatch(9)).containsExactly(3, 4, 5, 6);
        receiver.onNext(7);

        receiver.close();
        receiver.close();
        receiver.onNext(8);

        assertThat(calls).containsExactly(4L, 3L, 4L, "cancel");
        assertThat(receiver.receiveBatch(9)).containsExactly(7);
        assertThat(receiver.receiveOrClosedEvent().sync()).isEmpty();
    }

    @Test
    void aReceiverThatWasClosedFirstCancelsAtOnce() {
        FlowReceiver<Integer> receiver = new FlowReceiver<>(4);
        receiver.close();
        receiver.onSubscribe(recording);
        assertThat(calls).containsExactly("cancel");
    }

    @Test
    void aPublisherThatIgnoresDemandFailsTheReceiver() throws Exception {
        FlowReceiver<Integer> receiver = new FlowReceiver<>(1);
        receiver.onSubscribe(recording);
        receiver.onNext(0);
        receiver.onNext(1);
        assertThat(receiver.receive()).isZero();
        assertThatThrownBy(receiver::receive).cause().hasMessageContaining("more than was requested");
        assertThat(calls).containsExactly(1L, "cancel");
    }

    @Test
    void valuesCrossBothBridgesInOrderOnRealThreads() throws Exception {
        SubmissionPublisher<Integer> source = new SubmissionPublisher<>(Thread::startVirtualThread, 8);
        FlowReceiver<Integer> receiver = Flows.subscribe(Flows.publisher(Flows.subscribe(source, 1)), 5);
        Running<Boolean> producer = Running.platform(() -> {
            IntStream.range(0, 5_000).forEach(source::submit);
            source.close();
            return true;
        });
        List<Integer> received = new ArrayList<>();
        receiver.forEach(received::add);
        producer.get();
        assertThat(received).isEqualTo(IntStream.range(0, 5_000).boxed().toList());
    }

    private static Channel<Integer> filled(int count) {
        Channel<Integer> channel = Channel.buffered(count);
        IntStream.range(0, count).forEach(channel::trySend);
        return channel;
    }

    private static final class Recorder implements Flow.Subscriber<Integer> {
        final List<Object> signals = new ArrayList<>();
        final IVar<Unit> ended = new IVar<>();
        Flow.Subscription subscription;

        @Override
        public void onSubscribe(Flow.Subscription given) {
            subscription = given;
        }

        @Override
        public void onNext(Integer value) {
            signals.add(value);
        }

        @Override
        public void onError(Throwable failure) {
            signals.add(failure);
            ended.put(Unit.UNIT);
        }

        @Override
        public void onComplete() {
            signals.add("complete");
            ended.put(Unit.UNIT);
        }
    }
}
