package dev.parley.benchmarks.limit;

import com.netflix.concurrency.limits.limit.FixedLimit;
import com.netflix.concurrency.limits.limiter.BlockingLimiter;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import dev.parley.limit.Limiter;
import dev.parley.limit.OverLimit;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/** The limiters that are compared. Each makes newcomers wait, except for kill-old. */
public enum Contender {
    PARLEY("Parley"),
    KILL_OLD("Parley, kill-old"),
    OWN_THREAD("Parley, own thread"),
    SEMAPHORE("Fair `Semaphore`"),
    RESILIENCE4J("Resilience4j"),
    NETFLIX("Netflix");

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
            case PARLEY -> parley(Limiter.builder(limit), held);
            case KILL_OLD -> parley(Limiter.builder(limit).overLimit(OverLimit.KILL_OLD), held);
            case OWN_THREAD -> parley(Limiter.builder(limit).onOwnThread(), held);
            case SEMAPHORE -> semaphore(free);
            case RESILIENCE4J -> resilience4j(free);
            case NETFLIX -> netflix(free);
        };
    }

    private static Gate parley(Limiter.Builder builder, int held) throws InterruptedException {
        Limiter limiter = builder.build();
        for (int i = 0; i < held; i++) {
            limiter.acquire();
        }
        return work -> limiter.call(() -> {
            work.run();
            return work;
        });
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
    private static Gate netflix(int limit) {
        SimpleLimiter<String> plain =
                SimpleLimiter.newBuilder().limit(FixedLimit.of(limit)).build();
        var limiter = limit > 1 ? BlockingLimiter.wrap(plain) : plain;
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
