package dev.parley.benchmarks.toolkit;

import dev.parley.events.ThrowingRunnable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Runs the bodies of one invocation, each on a virtual thread. */
final class Tasks implements AutoCloseable {
    /** How many operations an invocation performs, so that starting its threads counts for little. */
    static final int OPERATIONS = 16_384;

    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final List<Future<?>> started = new ArrayList<>();

    /** Shares the operations out among so many threads. */
    static void share(int count, ThrowingRunnable<?> operation) {
        try (Tasks tasks = new Tasks()) {
            for (int i = 0; i < count; i++) {
                tasks.repeat(OPERATIONS / count, operation);
            }
        }
    }

    /** Starts a thread that performs an operation so many times. */
    void repeat(int times, ThrowingRunnable<?> operation) {
        started.add(threads.submit(() -> {
            for (int i = 0; i < times; i++) {
                operation.run();
            }
            return times;
        }));
    }

    /** Waits for the threads, and throws if one failed. */
    @Override
    public void close() {
        threads.close();
        started.forEach(Future::resultNow);
    }
}
