package dev.parley.events;

import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.parley.events.fixture.Uncaught;
import dev.parley.events.sync.Broadcast;
import dev.parley.events.task.Manager;
import dev.parley.events.task.Task;
import dev.parley.handler.Strand;
import dev.parley.handler.host.Coroutine;
import dev.parley.handler.host.FrameHost;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.TestHost;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What goes on working for a thread that is interrupted, or a task that is cancelled. */
@ExtendWith(Uncaught.class)
class InterruptedCallerTest {
    @Test
    void aBroadcastAndItsSubscriptionClose() {
        Broadcast<Integer> broadcast = new Broadcast<>(1);
        Broadcast.Subscription<Integer> subscription = broadcast.subscribe();
        Thread.currentThread().interrupt();
        subscription.close();
        assertThat(broadcast.subscribers()).isZero();
        broadcast.close();
        assertThat(Thread.interrupted()).isTrue();
        assertThatThrownBy(() -> broadcast.trySend(1)).isInstanceOf(ChannelClosedException.class);
    }

    @Test
    void aCoroutineAndAFrameHostUnwindAsTheyClose() {
        Coroutine paused = Host.create(Coroutine::pause);
        paused.resume();
        FrameHost.Spawned parked;
        try (FrameHost host = FrameHost.open()) {
            parked = host.spawn("parked", Event.never()::sync);
            host.tick();
            Thread.currentThread().interrupt();
        }
        paused.close();
        assertThat(Thread.interrupted()).isTrue();
        assertThat(List.of(paused.done(), parked.done())).containsOnly(true);
    }

    @ParameterizedTest
    @EnumSource
    void aTimedReceiveThatHasCommittedKeepsItsValueAndTheFlag(ChannelTest.Kind kind) {
        TestHost.explore(5, () -> {
            Channel<Integer> channel = kind.make();
            AtomicReference<Strand> strand = new AtomicReference<>();
            Task<String> receiver = Task.spawn("receiver", () -> {
                strand.set(Strand.current());
                return channel.receiveEvent().sync(ofSeconds(1)) + " " + Thread.interrupted();
            });
            Task.sleep(ofNanos(1));
            channel.send(1);
            strand.get().interrupt();
            assertThat(receiver.join()).isEqualTo("Some(1) true");
            assertThat(channel.size()).isZero();
        });
    }

    @Test
    void anInlineTurnIgnoresTheCancellationOfTheTaskThatRunsIt() {
        TestHost.explore(5, () -> {
            Channel<Integer> in = Channel.rendezvous();
            Channel<Integer> out = Channel.buffered(1);
            List<Object> log = new ArrayList<>();
            try (Manager<Integer> relay = Manager.of(
                            "relay",
                            0,
                            last -> in.receiveEvent()
                                    .onCommit(out::send)
                                    .onCommit(value ->
                                            log.add(Thread.currentThread().getName())))
                    .inline()) {
                Task<Unit> caller = Task.run("caller", () -> {
                    log.add(catchThrowable(Event.never()::sync).getClass());
                    in.trySend(1);
                    log.add(catchThrowable(Event.always(1)::sync).getClass());
                });
                Task.sleep(ofNanos(1));
                caller.cancel();
                caller.join();
                assertThat(log).containsExactly(InterruptedException.class, "caller", InterruptedException.class);
                assertThat(out.tryReceive()).containsExactly(1);
                assertThat(relay.doneEvent().poll()).isEmpty();
            }
        });
    }
}
