package dev.parley.handler.internal.schedule;

import dev.parley.handler.Cancel;
import dev.parley.handler.internal.wait.Failures;
import dev.parley.handler.internal.wait.Wait;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A run queue with a clock that starts at zero and moves only when its host says so.
 *
 * <p>Invariants: the timers' monitor guards the clock, and no action runs under it. Whoever removes a timer from the
 * set decides what becomes of it. After shutdown the clock follows the displaced one, which takes over the timers,
 * since threadless work that was begun under the host may outlive it.
 */
public abstract class ClockedQueue extends RunQueue {
    private final NavigableSet<Timer> timers =
            new TreeSet<>(Comparator.<Timer>comparingLong(timer -> timer.due).thenComparingLong(timer -> timer.serial));
    private long now;
    private long scheduled;
    private boolean released;
    private long releasedAt;

    /** Makes a queue whose tasks go on the given tasks. */
    protected ClockedQueue(HostTasks tasks) {
        super(tasks);
    }

    @Override
    public final long nanoTime() {
        synchronized (timers) {
            return released ? later(displaced.nanoTime() - releasedAt) : now;
        }
    }

    @Override
    public final Cancel schedule(long delayNanos, Runnable action) {
        synchronized (timers) {
            if (!released) {
                Timer timer = new Timer(later(delayNanos), scheduled++, action);
                timers.add(timer);
                return timer;
            }
        }
        return displaced.schedule(delayNanos, action);
    }

    @Override
    public final void execute(Runnable action) {
        synchronized (timers) {
            if (!released) {
                schedule(0, action);
                return;
            }
        }
        displaced.execute(action);
    }

    /** Moves the clock on, and fires the timers that are then due, but none that those set. Returns how many. */
    public final int advance(long nanos) {
        long setBefore;
        synchronized (timers) {
            now = later(nanos);
            setBefore = scheduled;
        }
        int fired = 0;
        for (Timer timer = takeDue(setBefore); timer != null; timer = takeDue(setBefore)) {
            Failures.runReporting(timer.action);
            fired++;
        }
        return fired;
    }

    /** Gives the time until the next timer, or {@link Wait#FOREVER} if none will ever fire. */
    public final long untilNextTimer() {
        synchronized (timers) {
            return timers.isEmpty() || timers.first().due == Wait.FOREVER
                    ? Wait.FOREVER
                    : Math.max(0, timers.first().due - now);
        }
    }

    @Override
    public void shutdown() {
        // The list also has the tasks of cooperative scopes, which may be mid-run, or whose scope was never closed.
        tasks.jobs().forEach(job -> job.record.unwind());
        super.shutdown();
        unwind(tasks.jobs());
        synchronized (timers) {
            if (!released) {
                released = true;
                releasedAt = displaced.nanoTime();
                List<Timer> pending = new ArrayList<>(timers);
                timers.clear();
                pending.forEach(timer -> timer.moved = displaced.schedule(timer.due - now, timer.action));
            }
        }
    }

    private long later(long nanos) {
        return nanos >= Wait.FOREVER - now ? Wait.FOREVER : now + Math.max(0, nanos);
    }

    private @Nullable Timer takeDue(long setBefore) {
        synchronized (timers) {
            Timer first = timers.isEmpty() ? null : timers.first();
            return first != null && first.due <= now && first.due != Wait.FOREVER && first.serial < setBefore
                    ? timers.pollFirst()
                    : null;
        }
    }

    private final class Timer implements Cancel {
        private final long due;
        private final long serial;
        private final Runnable action;

        /** Its stand-in on the displaced clock. */
        private @Nullable Cancel moved;

        Timer(long due, long serial, Runnable action) {
            this.due = due;
            this.serial = serial;
            this.action = action;
        }

        @Override
        public boolean tryCancel() {
            synchronized (timers) {
                return moved != null ? moved.tryCancel() : timers.remove(this);
            }
        }
    }
}
