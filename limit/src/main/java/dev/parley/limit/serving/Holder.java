package dev.parley.limit.serving;

import dev.parley.events.Event;
import dev.parley.events.ThrowingRunnable;
import dev.parley.events.task.Task;
import dev.parley.limit.Limiter;
import dev.parley.limit.OverLimit;
import dev.parley.limit.Permit;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * An admitted HTTP request, and the rules for when it is interrupted, ended and released. A subclass supplies what is
 * particular to its server.
 *
 * <p>A request passes through any number of threads. Each stretch of application code goes through {@link #run}, and
 * between stretches the request is asynchronous.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>The permit is closed once the response is complete and no stretch is running, and no sooner. After
 *       {@link #keepPlace} it also waits for {@link #letGo}, which a timer calls if the application does not.
 *   <li>The permit is attached to a thread just during its stretch, so a stop interrupts no other code.
 *   <li>A stopped request whose response is not complete gets {@link #end}: from its thread, on leaving, or else from a
 *       task, since whoever stops it may not wait.
 * </ul>
 */
public abstract class Holder {
    private static final Duration GRACE = Duration.ofSeconds(1);

    private final Permit permit;
    private final boolean evictable;

    // All guarded by the monitor.
    private boolean running;
    private boolean started;

    private boolean complete;
    private boolean keeping;
    private boolean letGo;
    private boolean stopSeen;

    /** Takes over a permit of the limiter that is tied to no thread. */
    protected Holder(Limiter limiter, Permit permit) {
        this.permit = permit;
        this.evictable = limiter.overLimit() == OverLimit.KILL_OLD;
    }

    /** Tells, in the thread whose stretch is ending, whether more of the response may follow. */
    protected abstract boolean continues(boolean threw);

    /** Answers or cuts off a stopped request, and sees to it that {@link #complete} is called. */
    protected abstract void end(Exit exit, @Nullable Exception failure) throws Exception;

    /** Where a stopped request's application code is. */
    public enum Exit {
        /** It threw, or was not let in, on this thread. */
        FAILED,
        /** It returned on this thread, and may have handed the request to another. */
        RETURNED,
        /** It returned earlier, and the request is in other hands. */
        ASYNCHRONOUS
    }

    /** Runs a stretch of application code, unless the request is stopped. A stop absorbs the code's exception. */
    public final void run(ThrowingRunnable<?> application) throws Exception {
        Exit exit = Exit.FAILED;
        Exception failure = null;
        try {
            if (enter()) {
                application.run();
                exit = Exit.RETURNED;
            }
        } catch (Exception thrown) {
            failure = thrown;
        } catch (Error error) {
            leave(true, false);
            throw error;
        }
        if (leave(exit == Exit.FAILED, true)) {
            end(exit, failure);
        } else if (failure != null) {
            throw failure;
        }
    }

    /** Tells the request to stop, because it is evicted or its client has gone. It does not wait. */
    public final void stop() {
        permit.stop();
        stopped();
    }

    /** Notes that the response is complete, or never will be. Repeating it is harmless. */
    public final void complete() {
        synchronized (this) {
            complete = true;
            if (isInUse()) {
                return;
            }
        }
        permit.close();
    }

    /** Notes that the application's work on the request has ended, on whichever thread. Repeating it is harmless. */
    public final void letGo() {
        synchronized (this) {
            letGo = true;
            if (!keeping || isInUse()) {
                return;
            }
        }
        permit.close();
    }

    /** Tells whether the limiter's policy may evict this request. */
    public final boolean isEvictable() {
        return evictable;
    }

    /** Tells whether it has been evicted or stopped. */
    public final boolean isStopped() {
        return permit.isStopped();
    }

    /** Tells whether the response is complete. */
    public final synchronized boolean isComplete() {
        return complete;
    }

    /**
     * Keeps a stopped request's place a while for work on other threads. It comes before the response is ended, and no
     * stretch may follow it.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // Letting go does not throw.
    protected final void keepPlace() {
        synchronized (this) {
            if (letGo) {
                return;
            }
            keeping = true;
        }
        Event.timeout(GRACE).syncAsync().thenRun(this::letGo);
    }

    /** Has a task end the request. */
    protected final void endAsynchronous() {
        Task.run("end a stopped request", () -> end(Exit.ASYNCHRONOUS, null));
    }

    /** Ends a stopped request that no thread will end on leaving. */
    private void stopped() {
        synchronized (this) {
            if (stopSeen || running || !started || complete) {
                return;
            }
            stopSeen = true;
        }
        endAsynchronous();
    }

    /** The caller holds the monitor. */
    private boolean isInUse() {
        return !complete || running || (keeping && !letGo);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The sync is garbage with its permit, and stop does not throw.
    private boolean enter() {
        boolean first;
        synchronized (this) {
            first = !started;
            started = true;
            running = true;
        }
        permit.attach();
        if (first && evictable) {
            permit.evictedEvent().syncAsync().thenRun(this::stopped);
        }
        return !isStopped();
    }

    /** Returns true if the caller is to end the request. */
    private boolean leave(boolean threw, boolean canEnd) {
        boolean continues = continues(threw);
        permit.detach();
        synchronized (this) {
            running = false;
            if (isStopped() && !complete && canEnd) {
                stopSeen = true;
                return true;
            }
            if (continues && !complete) {
                return false;
            }
            complete = true;
        }
        permit.close();
        return false;
    }
}
