package dev.parley.examples.toolkit;

import dev.parley.events.ThrowingRunnable;
import dev.parley.events.Unit;
import dev.parley.events.task.Outcome;
import dev.parley.events.task.Scope;
import dev.parley.events.task.Task;
import java.time.Duration;
import java.util.Map;
import java.util.function.BiConsumer;

/** Restarts each worker that fails, after a pause that doubles. One that fails too often brings them all down. */
public final class Supervisor {
    private final int maxRestarts;
    private final BiConsumer<String, Throwable> onRestart;

    public Supervisor(int maxRestarts, BiConsumer<String, Throwable> onRestart) {
        this.maxRestarts = maxRestarts;
        this.onRestart = onRestart;
    }

    /** Returns once every worker has. No worker outlives this call. */
    public void supervise(Map<String, ThrowingRunnable<?>> workers) throws InterruptedException {
        try (Scope scope = Scope.open()) {
            workers.forEach((name, worker) -> scope.run(name, () -> keepRunning(name, worker)));
            scope.join();
        }
    }

    private void keepRunning(String name, ThrowingRunnable<?> worker) throws InterruptedException {
        for (int restarts = 0; Outcome.run(worker) instanceof Outcome.Failed<Unit>(Throwable cause); restarts++) {
            if (restarts == maxRestarts) {
                throw new IllegalStateException(name + " still fails after " + restarts + " restarts", cause);
            }
            onRestart.accept(name, cause);
            Task.sleep(Duration.ofMillis(100L << Math.min(restarts, 8)));
        }
    }
}
