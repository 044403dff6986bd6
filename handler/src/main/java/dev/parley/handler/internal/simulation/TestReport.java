package dev.parley.handler.internal.simulation;

import dev.parley.handler.host.TestFailure;
import dev.parley.handler.host.TestHost.Step;
import dev.parley.handler.host.TestHost.Trace;
import dev.parley.handler.host.Waiting;
import dev.parley.handler.internal.schedule.HostTasks;
import dev.parley.handler.internal.schedule.Job;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one run of the test host did, and the report of how it failed.
 *
 * <p>Invariants: the monitor guards every field, since the thread that started the run looks on from outside. The first
 * failure is the verdict, and is described before anything is unwound.
 */
public final class TestReport {
    private static final int KEPT_STEPS = 1000;
    private static final int SHOWN_STEPS = 20;
    private static final int SHOWN_TASKS = 100;
    private static final int SHOWN_FRAMES = 6;

    final HostTasks tasks = new HostTasks(true, true);

    private final long seed;
    private final ArrayDeque<Step> last = new ArrayDeque<>();
    private long steps;
    private long beats;
    private long elapsed;
    private @Nullable TestFailure verdict;

    /** Makes the report of a run. */
    public TestReport(long seed) {
        this.seed = seed;
    }

    /** Gives a number that changes for as long as the run gets anywhere. */
    public synchronized long pulse() {
        return steps + beats;
    }

    /** Fails the run. A later failure is only suppressed in the first. */
    public synchronized void fail(TestFailure.Kind kind, String what, @Nullable Throwable cause) {
        if (verdict != null) {
            if (cause != null) {
                verdict.addSuppressed(cause);
            }
            return;
        }
        StringBuilder report = new StringBuilder(what);
        // A task that died unnoticed is the likely reason why the others are stuck.
        Throwable reason = cause != null ? cause : tasks.takeFailure();
        if (cause == null && reason != null) {
            report.append("\nBefore that, a failure reached nobody: ").append(reason);
        }
        report.append(
                "\nSeed " + seed + ", after " + steps + " steps. Replay it with TestHost.run(" + seed + "L, ...).");
        describeTasks(report);
        describeSteps(report);
        verdict = new TestFailure(kind, seed, report.toString(), reason);
    }

    /** Fails a run that no longer answers, and cancels its tasks in case that frees the one that has control. */
    public void abandon(String what, @Nullable Throwable cause) {
        fail(TestFailure.Kind.ENDLESS, what, cause);
        tasks.jobs().forEach(Job::cancel);
    }

    /** Gives the trace of a run that passed, and throws the verdict on any other. */
    public synchronized Trace result() {
        if (verdict != null) {
            // The stack that matters is the test's, not that of the thread that ran the tasks.
            verdict.fillInStackTrace();
            throw verdict;
        }
        return new Trace(seed, Duration.ofNanos(elapsed), steps, List.copyOf(last));
    }

    synchronized boolean failed() {
        return verdict != null;
    }

    synchronized long steps() {
        return steps;
    }

    synchronized void step(long now, String task, String operation) {
        steps++;
        if (last.size() == KEPT_STEPS) {
            last.removeFirst();
        }
        last.add(new Step(Duration.ofNanos(now), task, operation));
    }

    synchronized void count(int timers) {
        steps += timers;
    }

    synchronized void beat() {
        beats++;
    }

    synchronized void stopClock(long now) {
        elapsed = now;
    }

    private void describeTasks(StringBuilder report) {
        List<Job> jobs = tasks.jobs();
        if (!jobs.isEmpty()) {
            report.append("\nTasks:");
        }
        for (Job job : jobs.subList(0, Math.min(jobs.size(), SHOWN_TASKS))) {
            Waiting waiting = job.waiting;
            report.append("\n  '" + job.name + "' ")
                    .append(waiting == null || waiting.ready() ? "can run" : "waits in " + waiting.operation());
            Arrays.stream(job.coroutine.thread().getStackTrace())
                    .filter(frame -> !isMachinery(frame.getClassName()))
                    .limit(SHOWN_FRAMES)
                    .forEach(frame -> report.append("\n      at ").append(frame));
        }
        if (jobs.size() > SHOWN_TASKS) {
            report.append("\n  ... and " + (jobs.size() - SHOWN_TASKS) + " more");
        }
    }

    private void describeSteps(StringBuilder report) {
        if (!last.isEmpty()) {
            report.append("\nLast steps:");
        }
        last.stream()
                .skip(Math.max(0, last.size() - SHOWN_STEPS))
                .forEach(step -> report.append("\n  ").append(step));
    }

    private static boolean isMachinery(String type) {
        return type.startsWith("dev.parley.handler.internal.")
                || type.startsWith("dev.parley.events.internal.")
                || type.equals("dev.parley.handler.host.Coroutine")
                || type.equals("dev.parley.handler.host.Host")
                || type.startsWith("jdk.internal.")
                || type.startsWith("java.lang.System$")
                || type.equals("java.lang.VirtualThread")
                || type.equals("java.util.concurrent.locks.LockSupport");
    }
}
