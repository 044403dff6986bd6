package dev.parley.handler.internal.simulation;

import dev.parley.handler.Cancel;
import dev.parley.handler.Suspension;
import dev.parley.handler.host.Coroutine;
import dev.parley.handler.host.TestFailure.Kind;
import dev.parley.handler.host.Waiting;
import dev.parley.handler.internal.install.Installation;
import dev.parley.handler.internal.schedule.ClockedQueue;
import dev.parley.handler.internal.schedule.Job;
import dev.parley.handler.internal.wait.Failures;
import dev.parley.handler.internal.wait.Wait;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of the test host: seeded order, virtual time, and a verdict.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>All that varies from seed to seed is drawn from one generator, by whoever has control. Nothing depends on real
 *       time unless a thread outside the run takes part.
 *   <li>A plain interrupt does not settle a wait by itself, which would race. It is delivered at a step.
 *   <li>The clock moves only when no task can run, and each wait on the outside has had its grace.
 * </ul>
 */
public final class Simulation extends ClockedQueue {
    private static final int ACTIVATIONS_PER_POLL = 64;
    private static final long IDLE_POLL_NANOS = 1_000_000;

    private final Limits limits;
    private final TestReport report;

    /** Guarded by its own monitor. */
    private final SplittableRandom random;

    /** For each watch on an outside thread, the real time at which it began. */
    private final Map<Object, Long> outsideWatches = new ConcurrentHashMap<>();

    /** Guarded by control, as are the next two. */
    private boolean bodyEnded;

    private @Nullable Throwable bodyFailure;
    private int scanCredit;

    /**
     * How far a run may go.
     *
     * @param steps the most syncs and timers
     * @param graceNanos the real time for which the clock waits for the outside
     * @param patienceNanos the real time for which a run may stand still
     */
    public record Limits(long steps, long graceNanos, long patienceNanos) {}

    /** Makes a run, which the calling thread must then {@link #play}. */
    public Simulation(long seed, Limits limits, TestReport report) {
        super(report.tasks);
        this.random = new SplittableRandom(seed);
        this.limits = limits;
        this.report = report;
    }

    /** Runs the body as the task "main", leaves the verdict in the report, and unwinds whatever is left. */
    public void play(Coroutine.Body body) {
        Thread.currentThread().setUncaughtExceptionHandler(tasks);
        attach(Installation.open(this, "this code runs for a timer or a source of the TestHost, not in a task"));
        spawn("main", () -> {
            try {
                body.run();
            } catch (Throwable failure) {
                bodyFailure = failure;
            }
            bodyEnded = true;
        });
        try {
            loop();
        } catch (Throwable fromSource) {
            report.fail(Kind.FAILED, "A source threw " + fromSource, fromSource);
        }
        report.stopClock(nanoTime());
        Failures.runReporting(this::uninstall);
        Throwable unheard = tasks.takeFailure();
        if (unheard != null) {
            report.fail(Kind.FAILED, "A failure reached nobody: " + unheard, unheard);
        }
    }

    @Override
    public int nextInt(int bound) {
        synchronized (random) {
            return random.nextInt(bound);
        }
    }

    @Override
    public void beforeSync(Supplier<String> operation) {
        if (holdsCaller()) {
            deliverInterruptsNowAndThen();
            yieldRunning();
            report.step(nanoTime(), Thread.currentThread().getName(), operation.get());
        }
    }

    @Override
    protected int pick(int count) {
        return count == 1 ? 0 : nextInt(count);
    }

    @Override
    protected Cancel watchOutsider(Thread thread, Runnable action) {
        Object token = new Object();
        outsideWatches.put(token, System.nanoTime());
        Cancel watch = displaced.watch(thread, () -> {
            // Through the clock, so that the action runs when the run has control, and before time moves.
            execute(action);
            outsideWatches.remove(token);
        });
        return () -> {
            outsideWatches.remove(token);
            return watch.tryCancel();
        };
    }

    @Override
    public String toString() {
        return "a TestHost";
    }

    private void loop() {
        while (!report.failed()) {
            Suspension.poll();
            report.count(advance(0));
            deliverInterruptsNowAndThen();
            run(ACTIVATIONS_PER_POLL, () -> bodyFailure == null);
            if (bodyFailure != null) {
                report.fail(Kind.FAILED, "The body threw " + bodyFailure, bodyFailure);
            } else if (report.steps() > limits.steps) {
                report.fail(
                        Kind.ENDLESS,
                        "The run has not ended after " + limits.steps + " steps. If it is only long, raise maxSteps.",
                        null);
            } else if (!hasWork() && !stir()) {
                return;
            }
        }
    }

    /** Finds something to do when no task is ready. Returns false if the run is over. */
    private boolean stir() {
        if (lookAround()) {
            return true;
        }
        if (bodyEnded) {
            if (tasks.size() > 0) {
                report.fail(Kind.LEFT_RUNNING, "The body returned with tasks left running. Join or cancel them.", null);
            }
            return false;
        }
        long youngest = youngestOutsideWait();
        if (untilNextTimer() == Wait.FOREVER) {
            // A plain thread may be about to use a channel, which no wait can know.
            long nanos = youngest == Wait.FOREVER ? limits.graceNanos : limits.patienceNanos;
            if (!awaitOutside(nanos) && untilNextTimer() == Wait.FOREVER) {
                report.fail(Kind.DEADLOCK, "Deadlock: every task waits, and no timer is set.", null);
            }
        } else if (youngest >= limits.graceNanos || !awaitOutside(limits.graceNanos - youngest)) {
            long nanos = untilNextTimer();
            if (nanos != Wait.FOREVER && !hasWork()) {
                report.count(advance(nanos));
            }
        }
        return true;
    }

    /** Gives the real age of the youngest wait on the outside, or {@link Wait#FOREVER} if there is none. */
    private long youngestOutsideWait() {
        long now = System.nanoTime();
        long youngest = Wait.FOREVER;
        for (long since : outsideWatches.values()) {
            youngest = Math.min(youngest, now - since);
        }
        for (Job job : tasks.jobs()) {
            Waiting waiting = job.waiting;
            if (waiting != null && waiting.external()) {
                if (job.outsideSince == null) {
                    job.outsideSince = now;
                }
                youngest = Math.min(youngest, now - job.outsideSince);
            }
        }
        return youngest;
    }

    /** Waits in real time for work. Returns false if none came. */
    private boolean awaitOutside(long nanos) {
        Thread self = Thread.currentThread();
        long start = System.nanoTime();
        arm(() -> LockSupport.unpark(self));
        try {
            while (!lookAround() && !report.failed()) {
                if (System.nanoTime() - start >= nanos) {
                    return false;
                }
                report.beat();
                LockSupport.parkNanos(IDLE_POLL_NANOS);
            }
            return true;
        } finally {
            disarm();
        }
    }

    private boolean lookAround() {
        deliverInterrupts();
        Suspension.poll();
        return hasWork();
    }

    private boolean hasWork() {
        return readyCount() > 0 || untilNextTimer() == 0;
    }

    /** Looks at every task at each step while they are few, and at a bounded cost per step when they are many. */
    private void deliverInterruptsNowAndThen() {
        scanCredit += ACTIVATIONS_PER_POLL;
        if (scanCredit >= tasks.size()) {
            deliverInterrupts();
        }
    }

    private void deliverInterrupts() {
        scanCredit = 0;
        tasks.jobs().forEach(job -> job.record.interrupts().deliver());
    }
}
