package dev.parley.handler.host;

import static dev.parley.handler.internal.wait.Checks.nanos;
import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.handler.Suspension;
import dev.parley.handler.internal.simulation.Simulation;
import dev.parley.handler.internal.simulation.TestReport;
import java.time.Duration;
import java.util.List;

/**
 * Runs concurrent code one task at a time, in an order that a seed decides, on virtual time.
 *
 * <p>The body is the task "main", and every task that it starts belongs to the run. Any ready task may take over at
 * each sync, whether or not that sync has to wait. When none can run, the clock jumps to the next timer. A run that
 * goes wrong throws {@link TestFailure}, after its tasks have been unwound.
 */
public final class TestHost {
    private static final Options DEFAULTS = new Options(new Simulation.Limits(
            2_000_000, Duration.ofMillis(500).toNanos(), Duration.ofSeconds(20).toNanos()));

    private TestHost() {}

    /**
     * Runs the body once. The same seed gives the same run.
     *
     * @param seed decides the order of tasks and the outcome of choices
     * @param body the task "main"
     * @return what happened
     * @throws TestFailure if a failure reaches nobody, the tasks deadlock, some are left running, or the run never ends
     */
    public static Trace run(long seed, Coroutine.Body body) {
        return DEFAULTS.run(seed, body);
    }

    /**
     * Runs the body with the seeds 1, 2, 3 and so on, until a run fails.
     *
     * @param runs how many seeds to try; positive
     * @param body the task "main", which should make all its state afresh
     * @throws TestFailure for the first run that fails, with the seed that replays it
     */
    public static void explore(int runs, Coroutine.Body body) {
        DEFAULTS.explore(runs, body);
    }

    /** {@return the default limits, to change some: 2,000,000 steps, 500 ms of grace and 20 s of patience} */
    public static Options options() {
        return DEFAULTS;
    }

    /** {@return the virtual time since the run began, from inside that run} */
    public static Duration now() {
        return Duration.ofNanos(Suspension.environment().nanoTime());
    }

    /**
     * One sync.
     *
     * @param time the virtual time at which it began
     * @param task who made it
     * @param operation what it was
     */
    public record Step(Duration time, String task, String operation) {
        @Override
        public String toString() {
            return time + " '" + task + "' " + operation;
        }
    }

    /**
     * What happened in a run that passed.
     *
     * @param seed its seed
     * @param elapsed the virtual time that it took
     * @param stepCount how many syncs it made and timers it fired
     * @param steps its last 1,000 syncs, oldest first
     */
    public record Trace(long seed, Duration elapsed, long stepCount, List<Step> steps) {}

    /** The limits of a run. Immutable. */
    public static final class Options {
        private static final Duration LOOK = Duration.ofMillis(50);

        private final Simulation.Limits limits;

        private Options(Simulation.Limits limits) {
            this.limits = limits;
        }

        /**
         * Sets how long a run may be before it counts as endless.
         *
         * @param steps the most syncs and timers; positive
         * @return the changed options
         */
        public Options maxSteps(long steps) {
            positive(steps, "maxSteps", "number of steps");
            return new Options(new Simulation.Limits(steps, limits.graceNanos(), limits.patienceNanos()));
        }

        /**
         * Sets the real time for which the clock stands still for each wait on a future, a thread or a callback, and
         * for which a run waits for a plain thread before it reports a deadlock.
         *
         * @param grace how long; zero for not at all
         * @return the changed options
         */
        public Options grace(Duration grace) {
            return new Options(new Simulation.Limits(limits.steps(), nanos(grace, "grace"), limits.patienceNanos()));
        }

        /**
         * Sets the real time for which a task may keep control without a sync, and for which a run with no timer waits
         * for a future, a thread or a callback.
         *
         * @param patience how long; positive
         * @return the changed options
         */
        public Options patience(Duration patience) {
            long nanos = positive(nanos(patience, "patience"), "patience", "duration");
            return new Options(new Simulation.Limits(limits.steps(), limits.graceNanos(), nanos));
        }

        /**
         * Does what {@link TestHost#run} does, within these limits.
         *
         * @param seed decides the order of tasks and the outcome of choices
         * @param body the task "main"
         * @return what happened
         */
        public Trace run(long seed, Coroutine.Body body) {
            notNull(body, "TestHost.run", "body");
            TestReport report = new TestReport(seed);
            Thread runner =
                    Thread.ofVirtual().name("test-host").start(() -> new Simulation(seed, limits, report).play(body));
            watch(runner, report);
            return report.result();
        }

        /**
         * Does what {@link TestHost#explore} does, within these limits.
         *
         * @param runs how many seeds to try; positive
         * @param body the task "main"
         */
        public void explore(int runs, Coroutine.Body body) {
            positive(runs, "explore", "number of runs");
            for (long seed = 1; seed <= runs; seed++) {
                run(seed, body);
            }
        }

        /** Waits for the run. It counts looks and not time, so that a stop in a debugger uses up no patience. */
        private void watch(Thread runner, TestReport report) {
            try {
                long pulse = -1;
                long still = 0;
                while (!runner.join(LOOK)) {
                    long seen = report.pulse();
                    still = seen == pulse ? still + LOOK.toNanos() : 0;
                    pulse = seen;
                    if (still >= limits.patienceNanos()) {
                        report.abandon(
                                "A task has kept control for " + Duration.ofNanos(still) + " without a sync. It loops,"
                                        + " or blocks on something other than an event, such as a lock or a latch.",
                                null);
                        return;
                    }
                }
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
                report.abandon("The test was interrupted before the run ended.", interrupted);
            }
        }

        private static long positive(long value, String operation, String what) {
            if (value <= 0) {
                throw new IllegalArgumentException(operation + ": the " + what + " must be positive, not " + value);
            }
            return value;
        }
    }
}
