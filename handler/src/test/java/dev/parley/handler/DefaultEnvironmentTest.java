package dev.parley.handler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.handler.fixture.Loop;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DefaultEnvironmentTest {
    private final Environment environment = Suspension.environment();
    private final CompletableFuture<Thread> ranOn = new CompletableFuture<>();
    private final Runnable noteThread = () -> ranOn.complete(Thread.currentThread());

    @Test
    void aTaskIsANamedVirtualThreadThatInheritsNoHandler() throws Exception {
        AtomicBoolean handled = new AtomicBoolean(true);
        try (Installed installed = Host.install(new Loop())) {
            Suspension.environment().start("worker", () -> {
                handled.set(Suspension.handled());
                noteThread.run();
            });
            assertThat(ranOn.get().isVirtual()).isTrue();
        }
        assertThat(ranOn.get().getName()).isEqualTo("worker");
        assertThat(handled).isFalse();
    }

    @Test
    void timeIsTheSystemsAndChanceCoversItsRange() {
        long before = System.nanoTime();
        long now = environment.nanoTime();
        assertThat(now - before).isBetween(0L, System.nanoTime() - before);
        assertThat(IntStream.range(0, 500).map(i -> environment.nextInt(3)).distinct())
                .containsExactlyInAnyOrder(0, 1, 2);
    }

    @Test
    void timersRunOnDaemonWorkersAndNeverFireEarly() throws Exception {
        long start = System.nanoTime();
        Cancel fired = environment.schedule(3_000_000, noteThread);
        assertThat(ranOn.get().isDaemon()).isTrue();
        assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(3_000_000);
        assertThat(fired.tryCancel()).isFalse();
        CompletableFuture<Thread> second = new CompletableFuture<>();
        environment.schedule(0, () -> second.complete(Thread.currentThread()));
        assertThat(second.get().getName()).isEqualTo("parley-worker");
    }

    @Test
    void aTimerIsCancelledOnceAndNotWhileItRuns() throws Exception {
        Cancel pending = environment.schedule(Long.MAX_VALUE - 1, noteThread);
        assertThat(List.of(pending.tryCancel(), pending.tryCancel())).containsExactly(true, false);
        CompletableFuture<Cancel> self = new CompletableFuture<>();
        CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
        self.complete(
                environment.schedule(0, () -> cancelled.complete(self.join().tryCancel())));
        assertThat(cancelled.get()).isFalse();
        assertThat(ranOn).isNotDone();
    }

    @Test
    void handedOverWorkRunsOnAPlatformThreadThatIsNotTheTimers() throws Exception {
        environment.execute(noteThread);
        assertThat(ranOn.get().getName()).isEqualTo("parley-worker");
        assertThat(ranOn.get().isVirtual()).isFalse();
    }

    @Test
    void theSweeperTellsOfADeathOnceAndOnlyWhileItIsWatched() throws Exception {
        Thread first = Thread.ofVirtual().unstarted(() -> {});
        Thread second = Thread.ofPlatform().unstarted(() -> {});
        AtomicInteger told = new AtomicInteger();
        CountDownLatch secondDied = new CountDownLatch(1);
        Cancel dropped = environment.watch(first, () -> told.addAndGet(100));
        Cancel kept = environment.watch(first, () -> {
            told.incrementAndGet();
            noteThread.run();
        });
        environment.watch(second, secondDied::countDown);
        assertThat(dropped.tryCancel()).isTrue();
        first.start();
        assertThat(ranOn.get().getName()).isEqualTo("parley-worker");
        assertThat(secondDied.getCount()).isOne();
        second.start();
        secondDied.await();
        assertThat(told).hasValue(1);
        assertThat(kept.tryCancel()).isFalse();
    }
}
