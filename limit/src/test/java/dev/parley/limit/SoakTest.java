package dev.parley.limit;

import static dev.parley.limit.OverLimit.BLOCK;
import static dev.parley.limit.OverLimit.KILL_NEW;
import static dev.parley.limit.OverLimit.KILL_OLD;
import static dev.parley.limit.Scenes.eventually;
import static dev.parley.limit.Scenes.limit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.parley.events.Unit;
import dev.parley.events.sync.IVar;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;

/** A million requests on real threads, by every way in and every way out, in lanes, while the limit changes. */
class SoakTest {
    private static final int REQUESTS_PER_LIMITER = 250_000;
    private static final int CLIENTS = 12;
    private static final int LARGEST_LIMIT = 8;
    private static final long HEAP_SLACK = 4 << 20;

    @OnBoth
    @Timeout(200)
    void theLimitHoldsAndNothingIsLeftOver(Placement placement) throws Exception {
        long heapBefore = usedHeap();
        List<Soak> soaks = new ArrayList<>();
        for (Limiter.Builder builder : List.of(
                limit(LARGEST_LIMIT, BLOCK),
                limit(LARGEST_LIMIT, KILL_NEW),
                limit(LARGEST_LIMIT, KILL_OLD),
                limit(LARGEST_LIMIT, BLOCK).adaptive(2, LARGEST_LIMIT))) {
            Soak soak = new Soak(
                    placement.build(builder.maxWaiting(CLIENTS - 4)
                            .protectFor(Duration.ofNanos(5_000))
                            .reclaimOnThreadEnd()),
                    soaks.size() == 3);
            soaks.add(soak);
            soak.run();
        }
        for (Soak soak : soaks) {
            eventually("no permit or dead thread is reachable", () -> {
                System.gc();
                return soak.sampled.stream().allMatch(reference -> reference.refersTo(null));
            });
        }
        assertThat(usedHeap() - heapBefore).isLessThan(HEAP_SLACK);
        soaks.forEach(soak -> soak.limiter.close());
    }

    private static long usedHeap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    private static final class Soak {
        private static final IOException FAILURE = new IOException("the body failed");

        final Limiter limiter;
        final boolean adaptive;
        final Queue<WeakReference<Object>> sampled = new ConcurrentLinkedQueue<>();

        private final List<Thread> clients = new ArrayList<>();
        private final Queue<Thread> dying = new ConcurrentLinkedQueue<>();
        private final AtomicInteger requests = new AtomicInteger();
        private final AtomicInteger running = new AtomicInteger();
        private final AtomicLong bodies = new AtomicLong();
        /** A cancel may come between a call's admission and its work. */
        private final AtomicLong cancelled = new AtomicLong();

        private final AtomicLong overruns = new AtomicLong();

        /** Every limit so far. One is listed before it is set, and becomes the one in force after. */
        private final List<Integer> limits = new CopyOnWriteArrayList<>(List.of(LARGEST_LIMIT));

        private volatile int inForce;

        Soak(Limiter limiter, boolean adaptive) {
            this.adaptive = adaptive;
            this.limiter = limiter;
        }

        void run() throws Exception {
            List<FutureTask<Void>> results = new ArrayList<>();
            for (int seed = 0; seed < CLIENTS; seed++) {
                SplittableRandom random = new SplittableRandom(seed);
                results.add(new FutureTask<>(() -> serve(random), null));
                clients.add(Thread.ofVirtual().unstarted(results.getLast()));
            }
            clients.forEach(Thread::start);
            for (FutureTask<Void> result : results) {
                result.get();
            }
            for (Thread thread = dying.poll(); thread != null; thread = dying.poll()) {
                thread.join();
                sampled.add(new WeakReference<>(thread));
            }
            eventually("every place is back", () -> {
                // One reading, since a waiter could enter between two.
                Stats now = limiter.stats();
                return now.active() + now.waiting() == 0;
            });
            Stats stats = limiter.stats();
            assertThat(overruns).as("bodies that began over the limit").hasValue(0);
            assertThat(stats.admitted()).isBetween(bodies.get(), bodies.get() + cancelled.get());
            assertThat(List.of(stats.admitted(), stats.rejected(), stats.reclaimed()))
                    .doesNotContain(0L);
            assertThat(stats.evicted() > 0).isEqualTo(limiter.overLimit() == KILL_OLD);
            takeEveryPlace(adaptive ? 2 : stats.limit());
            assertThat(limiter.stats().evicted()).isEqualTo(stats.evicted());
        }

        /** Would wait for ever, be refused or evict, if the manager had lost count of a place. */
        private void takeEveryPlace(int free) throws InterruptedException {
            if (free > 0) {
                limiter.call(() -> takeEveryPlace(free - 1));
            }
        }

        private void serve(SplittableRandom random) {
            for (int number = requests.getAndIncrement();
                    number < REQUESTS_PER_LIMITER;
                    number = requests.getAndIncrement()) {
                if (number % 1_000 == 0) {
                    resize(1 + random.nextInt(LARGEST_LIMIT));
                }
                if (random.nextInt(50) == 0) {
                    clients.get(random.nextInt(CLIENTS)).interrupt();
                }
                try {
                    request(number, random);
                } catch (InterruptedException | IOException | LimitExceededException expected) {
                    Thread.yield();
                }
            }
        }

        private void request(int number, SplittableRandom random) throws InterruptedException, IOException {
            int since = inForce;
            boolean slow = random.nextInt(4) == 0;
            if (number % 100_000 == 50_000) {
                dieHolding();
                return;
            }
            int weight = random.nextInt(10) == 0 ? 2 : 1;
            Lane lane = random.nextBoolean() && weight == 1
                    ? limiter
                    : limiter.key("key" + random.nextInt(4))
                            .priority(random.nextInt(2))
                            .weight(weight);
            switch (random.nextInt(8)) {
                case 0 ->
                    lane.tryAcquire()
                            .forEach(permit -> work(permit, since, weight, slow).close());
                case 1 ->
                    lane.acquireEvent()
                            .sync(Duration.ofNanos(random.nextInt(20_000)))
                            .forEach(permit -> work(permit, since, weight, slow).close());
                case 2 -> {
                    IVar<Unit> disconnect = new IVar<>();
                    work(lane.acquire(), since, weight, slow).detach(disconnect.readEvent());
                    disconnect.put(Unit.UNIT);
                }
                case 3 -> {
                    CompletableFuture<Void> response = new CompletableFuture<>();
                    CompletableFuture<Void> call = lane.callAsync(() -> {
                        begin(since, weight);
                        return response.thenRun(() -> running.addAndGet(-weight));
                    });
                    Thread.yield();
                    cancelled.addAndGet(call.cancel(true) ? 1 : 0);
                    response.complete(null);
                }
                case 4 ->
                    lane.call(() -> {
                        work(since, weight, slow);
                        throw FAILURE;
                    });
                default -> lane.call(() -> work(since, weight, slow));
            }
        }

        private void dieHolding() {
            dying.add(Thread.startVirtualThread(() -> {
                int since = inForce;
                while (catchThrowable(() -> work(limiter.acquire(), since, 1, true)) != null) {
                    Thread.yield();
                }
            }));
        }

        private Permit work(Permit permit, int since, int weight, boolean slow) {
            if (bodies.get() % 500 == 0) {
                sampled.add(new WeakReference<>(permit));
            }
            work(since, weight, slow);
            return permit;
        }

        private void work(int since, int weight, boolean slow) {
            begin(since, weight);
            if (slow) {
                Thread.yield();
            }
            running.addAndGet(-weight);
        }

        /** No more may run than the largest limit since this body's request was made. */
        private void begin(int since, int weight) {
            bodies.incrementAndGet();
            int now = running.addAndGet(weight);
            if (IntStream.range(since, limits.size()).allMatch(i -> limits.get(i) < now)) {
                overruns.incrementAndGet();
            }
        }

        private synchronized void resize(int limit) {
            limits.add(adaptive ? LARGEST_LIMIT : limit);
            limiter.resize(limit);
            inForce = limits.size() - 1;
        }
    }
}
