package dev.parley.limit;

import static dev.parley.limit.OverLimit.KILL_NEW;
import static dev.parley.limit.Scenes.limit;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Counts bytes and not time: a manager that rebuilt an event for each holder or waiter would allocate for each. */
class CostTest {
    private static final int CROWD = 10_000;
    private static final int REQUESTS = 2_000;

    @OnBoth
    void aRequestCostsLittleMoreAmongTenThousandHoldersAndWaiters(Placement placement) throws Exception {
        for (OverLimit policy : OverLimit.values()) {
            assertThat(bytesPerRequest(placement, policy, CROWD))
                    .as(policy.name())
                    .isLessThan(5 * bytesPerRequest(placement, policy, 1));
        }
    }

    /** Each request takes the place of the oldest holder, and under a policy with a queue, goes through all of it. */
    private static long bytesPerRequest(Placement placement, OverLimit policy, int crowd) throws Exception {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Queue<CompletableFuture<Permit>> line = new ConcurrentLinkedQueue<>();
        try (Limiter limiter = placement.build(limit(crowd, policy).protectFor(Duration.ofDays(1)))) {
            for (int i = 0; i < crowd; i++) {
                line.add(CompletableFuture.completedFuture(limiter.tryAcquire().get()));
            }
            for (int i = 0; i < crowd && policy != KILL_NEW; i++) {
                line.add(limiter.acquireEvent().syncAsync());
            }
            long before = threads.getTotalThreadAllocatedBytes();
            for (int i = 0; i < REQUESTS; i++) {
                line.remove().get().close();
                line.add(limiter.acquireEvent().syncAsync());
            }
            return (threads.getTotalThreadAllocatedBytes() - before) / REQUESTS;
        } finally {
            line.forEach(answer -> answer.thenAccept(Permit::close));
        }
    }
}
