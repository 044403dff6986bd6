package dev.parley.handler.internal.schedule;

import dev.parley.handler.Cancel;
import dev.parley.handler.internal.wait.Failures;
import dev.parley.handler.internal.wait.WaitingPolicy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Every task of one host, those of its cooperative scopes included: who is alive, who watches them, and which of their
 * failures nobody has heard of.
 *
 * <p>Invariants: the collections are guarded by the monitor, and keep their order so that a run can be replayed. A task
 * that has ended is reaped before any other code of the host runs, so that code finds its thread dead.
 */
public final class HostTasks implements Thread.UncaughtExceptionHandler {
    private final Map<Thread, Job> jobs = new LinkedHashMap<>();
    private final Map<Thread, Map<Object, Runnable>> watches = new LinkedHashMap<>();
    private final Set<Throwable> unheard = new LinkedHashSet<>();
    final boolean keepsFailures;
    private final boolean deliversInterrupts;

    /** Guarded by control. */
    private @Nullable Thread dying;

    /** Makes a list that may keep uncaught failures for its host, and may decide when interrupts arrive. */
    public HostTasks(boolean keepsFailures, boolean deliversInterrupts) {
        this.keepsFailures = keepsFailures;
        this.deliversInterrupts = deliversInterrupts;
    }

    @Override
    public synchronized void uncaughtException(Thread thread, Throwable failure) {
        unheard.add(failure);
    }

    synchronized void retract(Throwable failure) {
        unheard.remove(failure);
    }

    /** Takes the failures that nobody has heard of: the first, with the rest suppressed. */
    public synchronized @Nullable Throwable takeFailure() {
        Throwable first = null;
        for (Throwable failure : unheard) {
            first = Failures.combine(first, failure);
        }
        unheard.clear();
        return first;
    }

    /** Lists the tasks, oldest first. */
    public synchronized List<Job> jobs() {
        return new ArrayList<>(jobs.values());
    }

    /** Counts the tasks. */
    public synchronized int size() {
        return jobs.size();
    }

    synchronized @Nullable Job find(Thread thread) {
        return jobs.get(thread);
    }

    synchronized void add(Job job) {
        Thread thread = job.coroutine.thread();
        if (keepsFailures) {
            thread.setUncaughtExceptionHandler(this);
        }
        if (deliversInterrupts) {
            job.record.interrupts().leaveToHost();
        }
        jobs.put(thread, job);
    }

    /** Watches a task's thread. Returns null if the thread is not one of the list's. */
    synchronized @Nullable Cancel watch(Thread thread, Runnable action) {
        if (!jobs.containsKey(thread)) {
            return null;
        }
        Object key = new Object();
        watches.computeIfAbsent(thread, unwatched -> new LinkedHashMap<>()).put(key, action);
        return () -> {
            synchronized (this) {
                Map<Object, Runnable> pending = watches.get(thread);
                return pending != null && pending.remove(key) != null;
            }
        };
    }

    /** Notes that a job has ended, or will never run. */
    void ended(Job job) {
        reap();
        dying = job.coroutine.thread();
    }

    /** Waits out the last few instructions of the job that has just ended, and tells its watchers. */
    void reap() {
        Thread thread = dying;
        if (thread == null) {
            return;
        }
        dying = null;
        for (int round = 0; thread.isAlive(); round++) {
            WaitingPolicy.backOff(round);
        }
        Map<Object, Runnable> due;
        synchronized (this) {
            jobs.remove(thread);
            due = watches.remove(thread);
        }
        if (due != null) {
            due.values().forEach(Failures::runReporting);
        }
    }
}
