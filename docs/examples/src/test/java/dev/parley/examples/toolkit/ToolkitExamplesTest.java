package dev.parley.examples.toolkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.Channel;
import dev.parley.events.ChannelClosedException;
import dev.parley.events.Event;
import dev.parley.events.ThrowingRunnable;
import dev.parley.events.sync.EventSet;
import dev.parley.events.task.Outcome;
import dev.parley.events.task.Scope;
import dev.parley.events.task.Task;
import dev.parley.handler.host.TestHost;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ToolkitExamplesTest {
    @Test
    void thePoolLosesNoConnectionToClientsThatGiveUp() {
        int[] gaveUp = {0};
        TestHost.explore(50, () -> {
            List<String> lent = new ArrayList<>();
            List<String> disconnected = new ArrayList<>();
            try (var pool = new ConnectionPool<>(List.of("a", "b"), disconnected::add);
                    Scope scope = Scope.open()) {
                for (int i = 0; i < 6; i++) {
                    scope.run("client", () -> {
                        var connection = pool.checkoutEvent().sync(ofMillis(10));
                        gaveUp[0] += connection.isEmpty() ? 1 : 0;
                        for (String held : connection) {
                            assertThat(lent).doesNotContain(held);
                            lent.add(held);
                            Task.sleep(ofMillis(10));
                            lent.remove(held);
                            pool.checkIn(held);
                        }
                    });
                }
                scope.join();
            }
            assertThat(disconnected).containsExactlyInAnyOrder("a", "b");
        });
        assertThat(gaveUp[0]).isBetween(100, 200);
    }

    @Test
    void aClosedPoolRefusesWaitersAndDisconnectsLateReturns() throws Exception {
        List<String> disconnected = new ArrayList<>();
        var pool = new ConnectionPool<>(List.of("a"), disconnected::add);
        String held = pool.checkoutEvent().sync();
        var waiting = pool.checkoutEvent().syncAsync();
        pool.close();
        assertThat(waiting.exceptionNow()).isInstanceOf(ChannelClosedException.class);
        pool.checkIn(held);
        assertThat(disconnected).containsExactly("a");
    }

    @Test
    void theWriterFlushesOnSizeOnTimeAndOnShutdown() {
        TestHost.explore(10, () -> {
            List<String> flushes = new ArrayList<>();
            List<Integer> flushed = new ArrayList<>();
            try (var writer = new BatchWriter<Integer>(batch -> {
                flushes.add(batch.size() + " at " + TestHost.now().toMillis());
                flushed.addAll(batch);
            })) {
                for (int i = 0; i < 133; i++) {
                    Task.sleep(ofMillis(i == 120 ? 30 : i == 130 ? 40 : 0));
                    writer.write(i);
                }
            }
            assertThat(flushes).containsExactly("100 at 0", "30 at 50", "3 at 70");
            assertThat(flushed).isEqualTo(IntStream.range(0, 133).boxed().toList());
        });
    }

    @Test
    void aFailedFlushStopsTheWritersAndReachesTheCloser() {
        TestHost.run(1, () -> {
            var writer = new BatchWriter<Integer>(batch -> {
                throw new IOException("disk full");
            });
            writer.write(1);
            Task.sleep(ofSeconds(1));
            assertThatThrownBy(() -> writer.write(2)).isInstanceOf(ChannelClosedException.class);
            assertThatThrownBy(writer::close).hasRootCauseMessage("disk full");
        });
    }

    @Test
    void aHedgeAsksTheBackupOnlyIfNeededAndCancelsTheLoser() {
        TestHost.explore(10, () -> {
            List<String> log = new ArrayList<>();
            assertThat(Hedge.hedged(replica("a", 10, log), ofMillis(20), replica("b", 5, log))
                            .sync())
                    .isEqualTo("a");
            assertThat(Hedge.hedged(replica("c", 500, log), ofMillis(20), replica("d", 5, log))
                            .sync())
                    .isEqualTo("d");
            Task.sleep(ofNanos(1));
            assertThat(Hedge.hedged(replica("e", 500, log), ofMillis(20), replica("f", 500, log))
                            .sync(ofMillis(65)))
                    .isEmpty();
            Task.sleep(ofSeconds(1));
            assertThat(log).containsExactlyInAnyOrder("a to 10", "c to 35", "d to 35", "e to 100", "f to 100");
        });
    }

    @Test
    void theHubServesTenThousandChangingSourcesPastAStalledSubscriber() throws Exception {
        try (Hub<Integer> hub = new Hub<>()) {
            var stalled = hub.subscribe();
            var keen = hub.subscribe();
            List<Channel<Integer>> sources = new ArrayList<>();
            List<EventSet.Handle> handles = new ArrayList<>();
            for (int i = 0; i < 10_000; i++) {
                sources.add(Channel.buffered(1));
                handles.add(hub.addSource(sources.get(i)));
            }
            for (int from = 0; from < 10_000; from += 100) {
                List<Integer> sent = IntStream.range(from, from + 100).boxed().toList();
                sent.forEach(i -> sources.get(i).trySend(i));
                List<Integer> seen = new ArrayList<>();
                while (seen.size() < 100) {
                    seen.addAll(keen.receiveBatch(100));
                }
                assertThat(seen).containsExactlyInAnyOrderElementsOf(sent);
                sources.get(from).close();
                handles.get(from + 1).remove();
                sources.get(from + 1).send(-1);
            }
            Channel<Integer> newcomer = Channel.rendezvous();
            hub.addSource(newcomer);
            newcomer.send(10_000);

            assertThat(keen.receive()).isEqualTo(10_000);
            assertThat(hub.sourceCount()).isEqualTo(10_000 - 200 + 1);
            assertThat(keen.dropped()).isZero();
            assertThat(stalled.dropped()).isEqualTo(10_001 - 256);
            assertThat(stalled.receiveBatch(1_000)).hasSize(256).endsWith(10_000);
        }
    }

    @Test
    void theSupervisorRestartsAWorkerUntilItSucceeds() {
        TestHost.explore(10, () -> {
            List<Long> starts = new ArrayList<>();
            List<String> restarted = new ArrayList<>();
            Map<String, ThrowingRunnable<?>> workers = new TreeMap<>();
            workers.put("steady", () -> Task.sleep(ofMillis(50)));
            workers.put("flaky", () -> {
                starts.add(TestHost.now().toMillis());
                if (starts.size() < 4) {
                    throw new IOException();
                }
            });
            new Supervisor(3, (name, cause) -> restarted.add(name)).supervise(workers);
            assertThat(starts).containsExactly(0L, 100L, 300L, 700L);
            assertThat(restarted).containsExactly("flaky", "flaky", "flaky");
        });
    }

    @Test
    void theSupervisorGivesUpWithoutRestartingThoseItCancels() {
        TestHost.explore(10, () -> {
            List<String> restarted = new ArrayList<>();
            Map<String, ThrowingRunnable<?>> workers = new TreeMap<>();
            workers.put("steady", Event.never()::sync);
            workers.put("broken", () -> {
                throw new IOException("no disk");
            });
            assertThatThrownBy(() -> new Supervisor(2, (name, cause) -> restarted.add(name)).supervise(workers))
                    .hasMessage("broken still fails after 2 restarts")
                    .hasRootCauseMessage("no disk");
            assertThat(restarted).containsExactly("broken", "broken");
        });
    }

    @Test
    void anOutcomeKeepsAnInterrupt() {
        Thread.currentThread().interrupt();
        assertThat(Outcome.run(Event.never()::sync)).isInstanceOf(Outcome.Cancelled.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(Outcome.of(() -> 1)).isEqualTo(new Outcome.Success<>(1));
    }

    @Test
    void theGateComposesAndForgetsThoseWhoLeave() {
        TestHost.explore(10, () -> {
            Gate gate = new Gate();
            var patient = Task.spawn(
                    "patient", () -> gate.wrap(open -> TestHost.now()).sync());
            assertThat(gate.sync(ofMillis(5))).isEmpty();
            assertThat(gate).hasToString("gate with 1 waiting");
            gate.setOpen(true);
            assertThat(gate.poll()).isNotEmpty();
            gate.setOpen(false);
            assertThat(gate.poll()).isEmpty();
            assertThat(patient.join()).isEqualTo(ofMillis(5));
        });
    }

    private static Callable<String> replica(String name, int millis, List<String> log) {
        return () -> {
            try {
                Task.sleep(ofMillis(millis));
                return name;
            } finally {
                log.add(name + " to " + TestHost.now().toMillis());
            }
        };
    }
}
