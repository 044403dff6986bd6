package dev.parley.handler;

import dev.parley.handler.internal.system.DeathSweeper;
import java.util.function.Supplier;

/**
 * Where tasks, time and chance come from. A host supplies its own to take control of them; the default has virtual
 * threads, {@link System#nanoTime}, shared platform threads for timers, and
 * {@link java.util.concurrent.ThreadLocalRandom}.
 *
 * <p>Every method may be called from any thread.
 */
public interface Environment {
    /**
     * Starts a task. It is called in the spawner, which may be any thread. A host passes {@code body} itself,
     * unwrapped, to {@code Host.create(installed, name, body)}, so that the task is told if its coroutine is closed
     * before it has run.
     *
     * @param name the task's name
     * @param body the task
     */
    void start(String name, Runnable body);

    /** {@return the time in nanoseconds since an arbitrary origin, which never goes back} */
    long nanoTime();

    /**
     * Sets a timer, which never fires early.
     *
     * @param delayNanos how long from now; adding it to the time may overflow
     * @param action what to run; under a host it is short and does not wait
     * @return what removes the timer
     */
    Cancel schedule(long delayNanos, Runnable action);

    /**
     * Draws the random number by which a choice picks among ready branches.
     *
     * @param bound how many outcomes there are; positive
     * @return a uniform draw from zero up to, but not including, the bound
     */
    int nextInt(int bound);

    /**
     * Runs threadless work soon, but not within this call: the turns that a caller has no budget left for.
     *
     * @param action what to run; it does not wait
     */
    default void execute(Runnable action) {
        schedule(0, action);
    }

    /**
     * Watches for a thread's end. By default one shared sweeper looks every 50 ms.
     *
     * @param thread the thread to watch
     * @param action what to run once it has ended; it is short and does not wait
     * @return what ends the watch
     */
    default Cancel watch(Thread thread, Runnable action) {
        return DeathSweeper.watch(thread, action);
    }

    /**
     * Watches for an object to become unreachable. By default the sweeper notices within 50 ms of the collector.
     *
     * @param object the object, which the action must not lead to
     * @param action what to run then, on a shared thread
     * @return what ends the watch
     */
    default Cancel whenUnreachable(Object object, Runnable action) {
        return DeathSweeper.whenUnreachable(object, action);
    }

    /**
     * Is told of each sync, ready or not, before it tries anything. A test scheduler switches tasks here.
     *
     * @param operation describes the sync
     */
    default void beforeSync(Supplier<String> operation) {}
}
