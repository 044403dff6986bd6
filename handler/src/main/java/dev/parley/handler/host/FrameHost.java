package dev.parley.handler.host;

import static dev.parley.handler.internal.wait.Checks.nanos;
import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.handler.ContextHook;
import dev.parley.handler.Strand;
import dev.parley.handler.Suspension;
import dev.parley.handler.internal.install.Installation;
import dev.parley.handler.internal.schedule.ClockedQueue;
import dev.parley.handler.internal.schedule.HostTasks;
import dev.parley.handler.internal.schedule.Job;
import dev.parley.handler.internal.wait.Failures;
import dev.parley.handler.internal.wait.Stops;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks inside a game or UI loop: one at a time, and only during {@link #tick}, so that they share state with each
 * other and with the loop without locks.
 *
 * <p>The host is installed on the thread that opens it, which alone ticks and closes it. Tasks that this thread or the
 * host's tasks start belong to the host, and their timeouts run on game time. The loop itself may poll but not wait.
 */
public final class FrameHost implements AutoCloseable {
    // Invariant: the fields that are not final are confined to the loop's thread.

    private static final int DEFAULT_BUDGET = 1024;

    private final Thread loop = Thread.currentThread();
    private final HostTasks tasks = new HostTasks(true, false);
    private final Queue queue = new Queue(tasks);
    private final int budget;
    private final Requests frames = new Requests("nextFrame");
    private final Requests calls = new Requests("FrameHost.call");
    private boolean busy;
    private boolean closed;
    private boolean stepped;
    private Duration lastStep = Duration.ZERO;
    private long lastTick = queue.outerTime();

    private FrameHost(int budget) {
        this.budget = budget;
        queue.install();
    }

    /**
     * Installs a host on the calling thread, with a budget of 1,024.
     *
     * @return the host, to be closed by the same thread
     */
    public static FrameHost open() {
        return open(DEFAULT_BUDGET);
    }

    /**
     * Installs a host on the calling thread.
     *
     * @param budget how many activations a tick may make beyond one for each task that is ready as it begins
     * @return the host, to be closed by the same thread
     */
    public static FrameHost open(int budget) {
        if (budget < 0) {
            throw new IllegalArgumentException("FrameHost.open: the budget must not be negative, but is " + budget);
        }
        return new FrameHost(budget);
    }

    /**
     * Adds a task, from any thread. It first runs during a tick, which throws its failure.
     *
     * @param name names the task and its thread
     * @param body what it runs
     * @return the task
     * @throws IllegalStateException if the host is closed
     */
    public Spawned spawn(String name, Coroutine.Body body) {
        notNull(body, "spawn", "body");
        Executor context = ContextHook.capture();
        Job job = queue.spawn(notNull(name, "spawn", "name"), () -> context.execute(() -> perform(body)));
        if (job == null) {
            throw new IllegalStateException("Cannot spawn '" + name + "': the FrameHost is closed. Open another.");
        }
        return new Spawned(job);
    }

    /**
     * Takes one frame. Game time follows real time, unless the loop has ever called {@link #tick(Duration)}: from then
     * on only that moves it.
     *
     * @return how many activations it made
     */
    public int tick() {
        requireLoop("tick");
        long previous = lastTick;
        lastTick = queue.outerTime();
        return frame(stepped ? 0 : lastTick - previous);
    }

    /**
     * Takes one frame: polls the sources, moves game time on, and runs ready tasks within the budget. Then it throws
     * any failure that has reached nobody, a checked one as the cause of a
     * {@link java.util.concurrent.CompletionException}; the host stays usable.
     *
     * @param step how much game time passes; not negative
     * @return how many activations it made
     */
    public int tick(Duration step) {
        requireLoop("tick");
        if (notNull(step, "tick", "step").isNegative()) {
            throw new IllegalArgumentException("tick: game time cannot go back, but the step is " + step);
        }
        stepped = true;
        return frame(nanos(step, "tick"));
    }

    /**
     * Waits for the next tick.
     *
     * @return how much game time that tick added
     * @throws InterruptedException if interrupted or cancelled
     * @throws CancellationException if the host closes first
     */
    public Duration nextFrame() throws InterruptedException {
        return frames.await(() -> lastStep);
    }

    /**
     * Runs a function on the loop's thread, as graphics libraries demand, and waits for it. A task's call is made
     * within the same tick. The function may not wait; what it throws is thrown here.
     *
     * @param <T> the result's type
     * @param function what to run
     * @return its result
     * @throws InterruptedException if interrupted or cancelled before the function began, in which case it never runs
     * @throws CancellationException if the host closes first
     */
    public <T extends @Nullable Object> T call(Callable<T> function) throws InterruptedException {
        notNull(function, "call", "function");
        return Thread.currentThread() == loop ? Requests.attempt(function).get() : calls.await(function);
    }

    /** {@return the game time, which is the sum of the ticks' steps} */
    public Duration now() {
        return Duration.ofNanos(queue.nanoTime());
    }

    /** {@return how many tasks have been started and have not ended} */
    public int tasks() {
        return queue.size();
    }

    /**
     * Unwinds every task, youngest first: its waits throw {@link CancellationException}, and its {@code finally} blocks
     * run. Then it throws any failure that has reached nobody. Closing twice is harmless.
     */
    @Override
    public void close() {
        if (!closed) {
            requireLoop("close");
            busy = true;
            try {
                queue.uninstall();
            } finally {
                busy = false;
            }
            closed = true;
            throwUnheard();
        }
    }

    private int frame(long nanos) {
        busy = true;
        int made = 0;
        try {
            poll();
            queue.advance(nanos);
            lastStep = Duration.ofNanos(nanos);
            frames.answer();
            calls.answer();
            int allowed = (int) Math.min(Integer.MAX_VALUE, (long) queue.readyCount() + budget);
            do {
                made += queue.run(allowed - made, () -> true);
            } while (calls.answer() && made < allowed && queue.readyCount() > 0);
        } finally {
            busy = false;
        }
        throwUnheard();
        return made;
    }

    private void poll() {
        try {
            Suspension.poll();
        } catch (Throwable fromSource) {
            tasks.uncaughtException(loop, fromSource);
        }
    }

    private void throwUnheard() {
        Throwable failure = tasks.takeFailure();
        if (failure != null) {
            throw Failures.unchecked(failure);
        }
    }

    private void requireLoop(String operation) {
        String problem = Thread.currentThread() != loop
                ? "it belongs to " + loop + ". Do that on the thread that opened it."
                : busy ? "a tick is under way. Do that between ticks." : closed ? "it is closed. Open another." : null;
        if (problem != null) {
            throw new IllegalStateException("Cannot " + operation + " the FrameHost: " + problem);
        }
    }

    private static void perform(Coroutine.Body body) {
        try {
            if (!Strand.current().isCancelled()) {
                body.run();
            }
        } catch (Exception failure) {
            if (!Strand.current().isCancelled() || !Stops.isStop(failure)) {
                throw Failures.unchecked(failure);
            }
        }
    }

    /** A task that {@link #spawn} started. Any thread may use it. */
    public static final class Spawned {
        private final Job job;

        private Spawned(Job job) {
            this.job = job;
        }

        /** {@return whether the task has returned, thrown or been unwound} */
        public boolean done() {
            return job.done();
        }

        /**
         * Makes the task's waits throw {@link InterruptedException} from the next tick on. If it has not begun, it
         * never will.
         */
        public void cancel() {
            job.cancel();
        }
    }

    private final class Queue extends ClockedQueue {
        Queue(HostTasks tasks) {
            super(tasks);
        }

        void install() {
            attach(Installation.open(this, "this is the thread of a FrameHost's loop, and a wait would freeze it"));
        }

        @Override
        public void shutdown() {
            try {
                super.shutdown();
            } finally {
                frames.close();
                calls.close();
            }
        }

        long outerTime() {
            return displaced.nanoTime();
        }

        @Override
        public String toString() {
            return "a FrameHost";
        }
    }
}
