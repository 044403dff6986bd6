package dev.parley.events;

import static dev.parley.events.Unit.UNIT;
import static dev.parley.events.fixture.Conditions.awaitAsleep;
import static dev.parley.events.fixture.Running.platform;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.fixture.Running;
import dev.parley.events.fixture.Uncaught;
import dev.parley.events.io.IoEvents;
import dev.parley.events.sync.EventSemaphore;
import dev.parley.events.sync.IVar;
import dev.parley.events.task.Manager;
import dev.parley.events.task.Task;
import dev.parley.handler.Suspension;
import java.io.IOException;
import java.nio.channels.Pipe;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Slow code on a thread that Parley shares makes only its own work late. */
@ExtendWith(Uncaught.class)
class BystanderTest {
    private static final int SLOW = 3 * Runtime.getRuntime().availableProcessors();

    private final Semaphore stuck = new Semaphore(0);
    private final CountDownLatch released = new CountDownLatch(1);

    @AfterEach
    void release() {
        released.countDown();
    }

    /** Keeps its thread until the test is over. */
    private boolean slow() throws InterruptedException {
        stuck.release();
        return released.await(1, TimeUnit.MINUTES);
    }

    @ParameterizedTest
    @ValueSource(strings = {"timeout", "death", "readable", "inline manager"})
    void everyKindOfBystanderGoesOnBesideSlowCode(String where) throws Exception {
        for (int i = 0; i < SLOW; i++) {
            start(where, this::slow);
            assertThat(stuck.tryAcquire(10, TimeUnit.SECONDS))
                    .as("slow code %d began", i)
                    .isTrue();
        }
        for (String kind : List.of("timeout", "death", "readable", "inline manager")) {
            CompletableFuture<Thread> ran = new CompletableFuture<>();
            start(kind, () -> ran.complete(Thread.currentThread()));
            assertThat(ran.get(10, TimeUnit.SECONDS).getName()).as(kind).isEqualTo("parley-worker");
        }
    }

    /** Has a shared thread run the code. */
    private static void start(String kind, Callable<Boolean> code) throws IOException {
        Thread caller = Thread.currentThread();
        switch (kind) {
            case "timeout" ->
                Event.timeout(ofMillis(1)).then(unit -> onAnother(caller, code)).syncAsync();
            case "death" -> {
                Thread mortal = Thread.ofVirtual().unstarted(() -> {});
                Event.death(mortal).then(unit -> onAnother(caller, code)).syncAsync();
                mortal.start();
            }
            case "readable" -> {
                Pipe pipe = Pipe.open();
                pipe.source().configureBlocking(false);
                IoEvents.readable(pipe.source())
                        .onCommit(Pipe.SourceChannel::close)
                        .then(source -> onAnother(caller, code))
                        .syncAsync();
                pipe.sink().close();
            }
            default ->
                Manager.of(
                                "busy",
                                0,
                                n -> Event.always(n + 1).onCommit(next -> {
                                    if (next == 1_000) {
                                        code.call();
                                    }
                                }))
                        .until(n -> n == 1_000)
                        .inline();
        }
    }

    /** A caller that is descheduled may find its own timeout over, and then tries again. */
    private static Event<Boolean> onAnother(Thread caller, Callable<Boolean> code) throws Exception {
        return Thread.currentThread() == caller
                ? Event.timeout(ofMillis(1)).then(unit -> onAnother(caller, code))
                : Event.always(code.call());
    }

    @Test
    void aSleepingReaderIsWokenBeforeAnEarlierOnesSlowWrapRuns() throws Exception {
        IVar<Integer> value = new IVar<>();
        value.readEvent().wrap(read -> slow()).syncAsync();
        Running<Integer> reader = platform(value::read).asleep();
        platform(() -> value.tryPut(1));
        assertThat(reader.future().get(10, TimeUnit.SECONDS)).isOne();
    }

    @Test
    void timersFireWhileEveryCarrierIsBusy() throws Exception {
        int carriers = Runtime.getRuntime().availableProcessors();
        for (int i = 0; i < carriers; i++) {
            Thread.startVirtualThread(() -> {
                stuck.release();
                while (released.getCount() > 0) {
                    Thread.onSpinWait();
                }
            });
        }
        stuck.acquire(carriers);
        assertThat(Event.timeout(ofMillis(1)).syncAsync().get(10, TimeUnit.SECONDS))
                .isEqualTo(UNIT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"receive", "timed choice", "semaphore"})
    void aForkJoinPoolMakesUpForWorkersThatWait(String kind) throws Exception {
        Channel<Unit> channel = Channel.rendezvous("pooled");
        EventSemaphore permits = new EventSemaphore(0);
        Callable<Object> waiter = switch (kind) {
            case "receive" -> channel::receive;
            case "semaphore" -> permits.acquireEvent()::sync;
            default -> Event.choose(channel.receiveEvent(), Event.timeout(ofHours(1)))::sync;
        };
        ForkJoinPool pool = new ForkJoinPool(2);
        try {
            for (int i = 0; i < 2; i++) {
                CompletableFuture<Thread> worker = new CompletableFuture<>();
                pool.submit(() -> worker.complete(Thread.currentThread()) ? waiter.call() : null);
                awaitAsleep(worker.get(10, TimeUnit.SECONDS));
            }
            assertThat(pool.submit(() -> "ran").get(10, TimeUnit.SECONDS)).isEqualTo("ran");
        } finally {
            pool.shutdownNow();
        }
    }

    @Test
    void aTaskThatIsStartedOnABorrowedThreadInheritsNothingFromIt() throws Exception {
        InheritableThreadLocal<String> user = new InheritableThreadLocal<>();
        Channel<Unit> channel = Channel.rendezvous();
        Callable<Task<String>> spawn = () -> Task.spawn("reader", () -> String.valueOf(user.get()));
        CompletableFuture<Task<String>> inWrap =
                channel.receiveEvent().wrap(unit -> spawn.call()).syncAsync();
        Task<String> inOwnGuard = platform(() -> {
                    user.set("alice");
                    channel.send(UNIT);
                    return Event.guard(() -> Event.always(spawn.call()))
                            .syncAsync()
                            .join();
                })
                .get();

        assertThat(inWrap.get().join()).isEqualTo("null");
        assertThat(inOwnGuard.join()).isEqualTo("alice");
    }

    @Test
    void aBacklogOfFairlySlowCallbacksGetsMoreWorkers() throws Exception {
        int backlog = 200 * SLOW;
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        CountDownLatch done = new CountDownLatch(backlog);
        for (int i = 0; i < backlog; i++) {
            Suspension.environment().execute(() -> {
                most.accumulateAndGet(running.incrementAndGet(), Math::max);
                LockSupport.parkNanos(2_000_000);
                running.decrementAndGet();
                done.countDown();
            });
        }
        done.await();
        assertThat(most).hasValueGreaterThan(4 * SLOW);
    }
}
