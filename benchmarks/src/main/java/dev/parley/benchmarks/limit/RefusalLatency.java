package dev.parley.benchmarks.limit;

import dev.parley.limit.LimitExceededException;
import dev.parley.limit.Limiter;
import dev.parley.limit.OverLimit;
import dev.parley.limit.Permit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Times the refusal of a platform thread while the holders, on virtual threads, compute on every carrier. */
final class RefusalLatency {
    static final int TRIALS = 21;
    static final Duration COMPUTING = Duration.ofMillis(200);

    private static final int CARRIERS = Runtime.getRuntime().availableProcessors();

    private RefusalLatency() {}

    /** Gives each trial's milliseconds, sorted. One trial before them, which loads the classes, is left out. */
    static double[] measure(boolean ownThread) throws InterruptedException {
        Limiter.Builder builder = Limiter.builder(CARRIERS).overLimit(OverLimit.KILL_NEW);
        try (Limiter limiter = (ownThread ? builder.onOwnThread() : builder).build()) {
            trial(limiter);
            double[] millis = new double[TRIALS];
            for (int i = 0; i < TRIALS; i++) {
                millis[i] = trial(limiter);
            }
            Arrays.sort(millis);
            return millis;
        }
    }

    private static double trial(Limiter limiter) throws InterruptedException {
        // The places are held from here, so that the answer is a refusal however late it comes.
        List<Permit> permits = new ArrayList<>();
        List<Thread> holders = new ArrayList<>();
        CountDownLatch computing = new CountDownLatch(CARRIERS);
        for (int i = 0; i < CARRIERS; i++) {
            permits.add(limiter.acquire());
        }
        for (int i = 0; i < CARRIERS; i++) {
            holders.add(Thread.startVirtualThread(() -> compute(computing)));
        }
        computing.await();
        long start = System.nanoTime();
        try {
            limiter.acquire();
            throw new IllegalStateException("A full limiter admitted a caller");
        } catch (LimitExceededException expected) {
            return (System.nanoTime() - start) / 1e6;
        } finally {
            for (Thread holder : holders) {
                holder.join();
            }
            permits.forEach(Permit::close);
        }
    }

    private static void compute(CountDownLatch computing) {
        computing.countDown();
        long start = System.nanoTime();
        while (System.nanoTime() - start < COMPUTING.toNanos()) {
            Thread.onSpinWait();
        }
    }
}
