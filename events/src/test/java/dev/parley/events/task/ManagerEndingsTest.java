package dev.parley.events.task;

import static dev.parley.events.fixture.Throwing.raise;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.Channel;
import dev.parley.events.ChannelClosedException;
import dev.parley.events.fixture.Uncaught;
import dev.parley.handler.host.FrameHost;
import dev.parley.handler.host.TestHost;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rarer reasons for a manager's end leave nobody hanging either. */
@ExtendWith(Uncaught.class)
class ManagerEndingsTest {
    private final Channel<Reply<String>> requests = Channel.rendezvous();
    private final List<Integer> stops = new ArrayList<>();

    /** Counts requests, and answers none. */
    private final Manager.Builder<Integer> silent = Manager.of(
                    "silent", 0, count -> requests.receiveEvent().as(count + 1))
            .onStop(stops::add)
            .owning(requests);

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void itsHostClosesBeforeOrAfterItsFirstTurn(int ticks) {
        Manager<Integer> manager;
        CompletableFuture<String> pending;
        try (FrameHost host = FrameHost.open()) {
            manager = silent.start();
            pending = ask(manager);
            if (ticks > 0) {
                host.tick();
            }
        }
        assertThat(stops).containsExactly(ticks);
        assertThat(requests.isClosed()).isTrue();
        assertThat(pending.exceptionNow())
                .isInstanceOf(ChannelClosedException.class)
                .hasNoCause();
        assertThat(manager.doneEvent().poll()).containsExactly(new Outcome.Cancelled<>());
    }

    @ParameterizedTest
    @EnumSource
    void itsTestForTheEndThrowsAnError(ManagerTest.Mode mode) {
        Error error = new Error("until");
        TestHost.run(1, () -> {
            Manager<Integer> manager = mode.start(silent.until(count -> count == 2 ? raise(error) : false));
            List<CompletableFuture<String>> pending = List.of(ask(manager), ask(manager));
            Task.sleep(Duration.ofNanos(1));
            assertThat(stops).containsExactly(2);
            assertThat(requests.isClosed()).isTrue();
            assertThat(pending)
                    .map(CompletableFuture::exceptionNow)
                    .hasOnlyElementsOfType(ChannelClosedException.class)
                    .map(Throwable::getCause)
                    .containsOnly(error);
        });
    }

    private CompletableFuture<String> ask(Manager<Integer> manager) {
        return manager.ask(requests, (Reply<String> reply) -> reply).syncAsync();
    }
}
