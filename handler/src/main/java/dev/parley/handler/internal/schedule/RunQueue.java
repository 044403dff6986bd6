package dev.parley.handler.internal.schedule;

import dev.parley.handler.Cancel;
import dev.parley.handler.Environment;
import dev.parley.handler.host.Coroutine;
import dev.parley.handler.host.Handler;
import dev.parley.handler.host.Installed;
import dev.parley.handler.host.Waiting;
import dev.parley.handler.internal.wait.Checks;
import dev.parley.handler.internal.wait.Failures;
import dev.parley.handler.internal.wait.ThreadRecord;
import dev.parley.handler.internal.wait.UnheardFailure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks one at a time, each passing control straight to the next. The frame host, the test host and cooperative
 * scopes are this with an order and a clock.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>One thread has control: the caller of {@link #run}, or the running job. Only it takes jobs from the queue, so a
 *       job that is woken before it has paused cannot be run twice.
 *   <li>A job is queued once when it starts, and once for each park or yield.
 *   <li>Any thread may start or wake a job. The monitor guards what that touches, and no callback runs under it.
 *   <li>Once the queue is closed no job is added, and control goes back to the closer after each job.
 * </ul>
 */
public abstract class RunQueue implements Handler, Environment, UnheardFailure.Keeper {
    /** The environment that was in force before this one. */
    protected final Environment displaced = ThreadRecord.current().environment();

    public final HostTasks tasks;

    /** In order of starting. Guarded by the monitor, as are the next four. */
    private final Set<Job> jobs = new LinkedHashSet<>();

    private final List<Job> ready = new ArrayList<>();
    private final Map<Thread, Runnable> sleepers = new HashMap<>();
    private int head;
    private boolean closed;

    /** Set once, before any job is started. */
    private volatile @Nullable Installed installed;

    /** Written by whoever has control; a report may read it from any thread. */
    private volatile @Nullable Job running;

    /** Guarded by control, as is the next. */
    private BooleanSupplier mayGoOn = () -> false;

    private int activationsLeft;

    /** Makes a queue whose tasks go on the given tasks. */
    protected RunQueue(HostTasks tasks) {
        this.tasks = tasks;
    }

    /** Tells the queue of its own installation, under which its jobs run. */
    protected final void attach(Installed installation) {
        installed = installation;
    }

    /** Closes that installation, which unwinds every job. */
    public final void uninstall() {
        Checks.notNull(installed, "close", "installation").close();
    }

    /** Chooses among the ready jobs, which are in order of arrival unless this has said otherwise. */
    protected int pick(int count) {
        return 0;
    }

    /** Is called by each job as it parks, yields or ends. */
    protected void activationEnded() {}

    /** Adds a job. Returns null, having done nothing, if the queue is closed. */
    public final @Nullable Job spawn(String name, Runnable body) {
        Job job = new Job(this, Checks.notNull(installed, "spawn", "installation"), name, body);
        synchronized (this) {
            if (closed) {
                return null;
            }
            jobs.add(job);
            tasks.add(job);
        }
        wake(job);
        return job;
    }

    /** Runs ready jobs while the condition holds, up to a number of activations. Returns how many it made. */
    public final int run(int activations, BooleanSupplier condition) {
        activationsLeft = activations;
        mayGoOn = condition;
        Job first = next();
        if (first != null) {
            first.coroutine.resume();
            tasks.reap();
        }
        mayGoOn = () -> false;
        return activations - activationsLeft;
    }

    /** Counts the jobs that could run now. */
    public final synchronized int readyCount() {
        return ready.size() - head;
    }

    /** Counts the jobs that have not ended. */
    public final synchronized int size() {
        return jobs.size();
    }

    /** Tells whether the calling code runs inside one of this queue's jobs. */
    public final boolean holdsCaller() {
        Job job = running;
        return job != null && job.coroutine.holdsCaller();
    }

    @Override
    public boolean canPark() {
        return holdsCaller();
    }

    @Override
    public void park(Waiting waiting, Runnable cleanup) throws InterruptedException {
        Job job = Checks.notNull(running, "park", "running task");
        job.waiting = waiting;
        job.outsideSince = null;
        waiting.onResume(() -> wake(job));
        try {
            switchFrom(job);
        } finally {
            job.waiting = null;
        }
    }

    /** Unwinds the jobs, youngest first, so that a task's children have ended before it cleans up. */
    @Override
    public void shutdown() {
        List<Job> all;
        synchronized (this) {
            closed = true;
            all = new ArrayList<>(jobs);
            ready.clear();
            head = 0;
        }
        all.forEach(job -> job.record.unwind());
        unwind(all);
    }

    @Override
    public final Environment environment(Environment outer) {
        return this;
    }

    @Override
    public final void start(String name, Runnable body) {
        if (spawn(name, body) == null) {
            displaced.start(name, body);
        }
    }

    @Override
    public final synchronized boolean keep(Throwable failure) {
        if (tasks.keepsFailures && !(closed && jobs.isEmpty())) {
            tasks.uncaughtException(Thread.currentThread(), failure);
            return true;
        }
        return false;
    }

    @Override
    public final void retract(Throwable failure) {
        tasks.retract(failure);
    }

    @Override
    public int nextInt(int bound) {
        return displaced.nextInt(bound);
    }

    @Override
    public final Cancel watch(Thread thread, Runnable action) {
        Cancel own = tasks.watch(thread, action);
        return own != null ? own : watchOutsider(thread, action);
    }

    /** Watches a thread that is not one of the host's tasks. */
    protected Cancel watchOutsider(Thread thread, Runnable action) {
        return displaced.watch(thread, action);
    }

    final void unwind(List<Job> oldestFirst) {
        for (Job job : oldestFirst.reversed()) {
            job.coroutine.close();
            tasks.reap();
        }
    }

    /** Puts the running job, which holds the caller, back among the ready ones. */
    public final void yieldRunning() {
        Job job = Checks.notNull(running, "yield", "running task");
        wake(job);
        try {
            switchFrom(job);
        } catch (CancellationException ignored) {
            // The job is being unwound, which its next wait will tell it.
        }
    }

    /** Sets what to run when a job next becomes ready, in place of what the calling thread set before. */
    public final synchronized void arm(Runnable wake) {
        sleepers.put(Thread.currentThread(), wake);
    }

    /** Forgets what the calling thread has set. */
    public final synchronized void disarm() {
        sleepers.remove(Thread.currentThread());
    }

    final void finish(Job job) {
        forget(job);
        activationEnded();
        Job next = next();
        if (next != null) {
            Coroutine.transferOnReturn(next.coroutine);
        }
    }

    final void forget(Job job) {
        synchronized (this) {
            jobs.remove(job);
        }
        tasks.ended(job);
    }

    private void switchFrom(Job job) {
        activationEnded();
        Job next = next();
        if (next != job) {
            try {
                job.coroutine.yieldTo(next == null ? null : next.coroutine);
            } finally {
                tasks.reap();
            }
        }
    }

    private void wake(Job job) {
        List<Runnable> due;
        synchronized (this) {
            if (closed) {
                return;
            }
            ready.add(job);
            if (sleepers.isEmpty()) {
                return;
            }
            due = new ArrayList<>(sleepers.values());
            sleepers.clear();
        }
        due.forEach(Failures::runReporting);
    }

    private @Nullable Job next() {
        Job job = activationsLeft > 0 && mayGoOn.getAsBoolean() ? take() : null;
        if (job != null) {
            activationsLeft--;
        }
        running = job;
        return job;
    }

    private synchronized @Nullable Job take() {
        if (head == ready.size()) {
            return null;
        }
        Collections.swap(ready, head, head + pick(ready.size() - head));
        Job job = ready.get(head++);
        if (2 * head >= ready.size()) {
            ready.subList(0, head).clear();
            head = 0;
        }
        return job;
    }
}
