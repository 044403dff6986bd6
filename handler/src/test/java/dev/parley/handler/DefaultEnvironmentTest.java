package dev.parley.handler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.handler.fixture.Loop;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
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

    @Test
    void eachOfManyTimersFiresUnlessItIsCancelledAndNoneEarly() throws Exception {
        Random random = new Random(1);
        int count = 5_000;
        CountDownLatch decided = new CountDownLatch(count);
        AtomicInteger wrong = new AtomicInteger();
        List<Cancel> timers = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            long delay = random.nextLong(100_000_000);
            long due = System.nanoTime() + delay;
            timers.add(environment.schedule(delay, () -> {
                wrong.addAndGet(System.nanoTime() - due < 0 ? 1 : 0);
                decided.countDown();
            }));
            // One that is never due would hold up any that the heap had put beneath it.
            Cancel distant = environment.schedule(Long.MAX_VALUE, wrong::incrementAndGet);
            timers.add(() -> {
                distant.tryCancel();
                return false;
            });
            if (timers.get(random.nextInt(timers.size())).tryCancel()) {
                decided.countDown();
            }
        }
        decided.await();
        assertThat(timers).noneMatch(Cancel::tryCancel);
        assertThat(wrong).hasValue(0);
    }

    @Test
    void aWorkerTakesNothingFromTheThreadThatNeededIt() throws Exception {
        InheritableThreadLocal<String> user = new InheritableThreadLocal<>();
        CountDownLatch allStarted = new CountDownLatch(4 * Runtime.getRuntime().availableProcessors());
        Set<String> inherited = ConcurrentHashMap.newKeySet();
        ThreadGroup group = new ThreadGroup("application");
        Thread caller = new Thread(group, () -> {
            user.set("alice");
            for (long i = allStarted.getCount(); i > 0; i--) {
                environment.execute(() -> {
                    Thread self = Thread.currentThread();
                    inherited.add(user.get() + " " + self.getPriority() + " " + group.parentOf(self.getThreadGroup())
                            + " " + (self.getContextClassLoader() == null));
                    allStarted.countDown();
                    while (allStarted.getCount() > 0) {
                        LockSupport.parkNanos(100_000);
                    }
                });
            }
        });
        caller.setPriority(Thread.MIN_PRIORITY);
        caller.setContextClassLoader(null);
        caller.start();
        allStarted.await();
        assertThat(inherited).containsExactly("null 5 false false");
    }
}
