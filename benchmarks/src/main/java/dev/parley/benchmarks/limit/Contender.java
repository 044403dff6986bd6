package dev.parley.benchmarks.limit;

import com.netflix.concurrency.limits.Limit;
import com.netflix.concurrency.limits.limit.FixedLimit;
import com.netflix.concurrency.limits.limit.VegasLimit;
import com.netflix.concurrency.limits.limiter.BlockingLimiter;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import dev.parley.limit.Limiter;
import dev.parley.limit.OverLimit;
import dev.parley.limit.Permit;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;

/** The limiters that are compared. Each makes newcomers wait, except for kill-old. */
public enum Contender {
    PARLEY("Parley"),
    KILL_OLD("Parley, kill-old"),
    OWN_THREAD("Parley, own thread"),
    PERMIT("Parley, `acquire`"),
    ADAPTIVE("Parley, adaptive"),
    SEMAPHORE("Fair `Semaphore`"),
    RESILIENCE4J("Resilience4j"),
    NETFLIX("Netflix"),
    NETFLIX_ADAPTIVE("Netflix, Vegas");

    final String title;

    /** Runs work while holding a place. */
    interface Gate {
        void call(Runnable work) throws InterruptedException;
    }

    Contender(String title) {
        this.title = title;
    }

    /** Makes a limiter with so many places free. Parley's has so many more, taken for good. */
    Gate open(int free, int held) throws InterruptedException {
        int limit = free + held;
        return switch (this) {
            case PARLEY -> parley(Limiter.of(limit), held);
            case KILL_OLD -> parley(Limiter.of(limit, OverLimit.KILL_OLD), held);
            case OWN_THREAD -> parley(Limiter.builder(limit).onOwnThread().build(), held);
            case PERMIT -> permits(Limiter.of(free));
            case ADAPTIVE -> parley(Limiter.adaptive(), 0);
            case SEMAPHORE -> semaphore(free);
            case RESILIENCE4J -> resilience4j(free);
            case NETFLIX -> netflix(FixedLimit.of(free), free > 1);
            case NETFLIX_ADAPTIVE -> netflix(VegasLimit.newDefault(), false);
        };
    }

    private static Gate parley(Limiter limiter, int held) throws InterruptedException {
        List<Permit> holders = new ArrayList<>();
        for (int i = 0; i < held; i++) {
            holders.add(limiter.acquire());
        }
        return work -> limiter.call(() -> {
            work.run();
            return holders;
        });
    }

    private static Gate permits(Limiter limiter) {
        return work -> {
            Permit permit = limiter.acquire();
            try (permit) {
                work.run();
            }
        };
    }

    private static Gate semaphore(int limit) {
        Semaphore semaphore = new Semaphore(limit, true);
        return work -> {
            semaphore.acquire();
            try {
                work.run();
            } finally {
                semaphore.release();
            }
        };
    }

    private static Gate resilience4j(int limit) {
        Bulkhead bulkhead = Bulkhead.of(
                "benchmark",
                BulkheadConfig.custom()
                        .maxConcurrentCalls(limit)
                        .maxWaitDuration(Duration.ofMinutes(1))
                        .build());
        return bulkhead::executeRunnable;
    }

    /** A lone caller gets the plain limiter, which is the cheaper; a crowd needs its blocking wrapper. */
    private static Gate netflix(Limit limit, boolean crowd) {
        SimpleLimiter<String> plain = SimpleLimiter.newBuilder().limit(limit).build();
        var limiter = crowd ? BlockingLimiter.wrap(plain) : plain;
        return work -> {
            var listener = limiter.acquire("").orElseThrow();
            try {
                work.run();
            } finally {
                listener.onSuccess();
            }
        };
    }
}
