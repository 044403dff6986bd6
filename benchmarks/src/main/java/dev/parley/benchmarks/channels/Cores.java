package dev.parley.benchmarks.channels;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Keeps the contenders on equal terms on a virtual machine, whose host may move its cores far apart for a while. That
 * slows every hand-off severalfold, for whoever is being measured just then. Confined to one thread.
 */
public final class Cores {
    private static final int BATCHES = 10;
    private static final int TRIPS = 500;

    /** A batch at 120 ns a hop is close on any machine; on a slower one, so is twice the best that it has done. */
    private static final long CLOSE_NANOS = 120L * 2 * TRIPS;

    private static final int FIRST_LOOKS = 100;
    private static final int MOST_LOOKS = 150;
    private static final int MOST_TRIES = 3;
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(20);

    private long least = Long.MAX_VALUE;
    private int looks;
    private int cellsFarApart;

    /** Measures when the cores are close, and again if they have moved apart by the end. The result plays no part. */
    public <T> T whileClose(Callable<T> measurement) throws Exception {
        for (int tries = 1; ; tries++) {
            boolean before = areClose();
            for (int look = 0; looks < FIRST_LOOKS || (!before && look < MOST_LOOKS); look++) {
                Thread.sleep(BETWEEN_LOOKS);
                before = areClose();
            }
            if (!before && tries < MOST_TRIES) {
                continue;
            }
            T cell = measurement.call();
            boolean close = before && areClose();
            if (close || tries == MOST_TRIES) {
                cellsFarApart += close ? 0 : 1;
                return cell;
            }
        }
    }

    /** Counts the cells for which the cores never stayed close. */
    public int cellsFarApart() {
        return cellsFarApart;
    }

    private boolean areClose() throws InterruptedException {
        looks++;
        long now = Runtime.getRuntime().availableProcessors() > 1 ? quickestBatch() : 1;
        least = Math.min(least, now);
        return now <= Math.max(CLOSE_NANOS, 2 * least);
    }

    /** Bounces a counter between two threads. */
    private static long quickestBatch() throws InterruptedException {
        AtomicInteger ball = new AtomicInteger();
        Thread other = Thread.ofPlatform().start(() -> {
            for (int trip = 0; trip < BATCHES * TRIPS; trip++) {
                hit(ball, 2 * trip + 1);
            }
        });
        long quickest = Long.MAX_VALUE;
        for (int batch = 0; batch < BATCHES; batch++) {
            long start = System.nanoTime();
            for (int trip = 0; trip < TRIPS; trip++) {
                hit(ball, 2 * (batch * TRIPS + trip));
            }
            quickest = Math.min(quickest, System.nanoTime() - start);
        }
        other.join();
        return quickest;
    }

    private static void hit(AtomicInteger ball, int turn) {
        while (ball.get() != turn) {
            Thread.onSpinWait();
        }
        ball.set(turn + 1);
    }
}
