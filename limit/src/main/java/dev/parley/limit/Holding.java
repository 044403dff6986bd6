package dev.parley.limit;

import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.sync.IVar;
import dev.parley.handler.Environment;
import dev.parley.handler.Strand;
import org.jspecify.annotations.Nullable;

/**
 * Who holds a place, how it is told to stop, and the watch on its death.
 *
 * <p>Invariants: the monitor guards the fields, and the volatile ones may be read without it. It makes interrupting the
 * holder and untying it exclusive, so no interrupt comes after the end. No event fires under it. Lock order: this, then
 * the holder's entry in {@link Interrupts}. Nothing here leads to the permit, but a watch that its user has set.
 */
final class Holding {
    private @Nullable Strand holder;
    private @Nullable IVar<Unit> eviction;
    private @Nullable IVar<Unit> stop;
    private @Nullable IVar<Unit> disarm;

    /** Whether the events have fired, so that the interrupt may follow. */
    private boolean told;

    private boolean interrupted;
    private volatile boolean ended;
    private volatile boolean evicted;
    private volatile boolean stopped;

    boolean isEvicted() {
        return evicted;
    }

    boolean isStopped() {
        return stopped;
    }

    boolean hasEnded() {
        return ended;
    }

    synchronized IVar<Unit> eviction() {
        eviction = eviction != null ? eviction : new IVar<>("eviction");
        return eviction;
    }

    synchronized IVar<Unit> stopping() {
        stop = stop != null ? stop : new IVar<>("stop");
        return stop;
    }

    synchronized @Nullable Thread thread() {
        return holder == null ? null : holder.thread();
    }

    /** Makes this the strand that a stop interrupts, in place of any other. */
    synchronized void tie(@Nullable Strand strand) {
        if (strand == holder) {
            return;
        }
        if (holder != null && interrupted) {
            Interrupts.retract(holder);
        }
        interrupted = false;
        holder = ended ? null : strand;
        interruptIfTold();
    }

    /** Marks the holder as evicted, and has the environment tell it, since an interrupt may block. */
    void evict(String limiter, Environment environment) {
        evicted = true;
        stopped = true;
        environment.execute(() -> {
            new Recorded.Eviction(thread()).commitFor(limiter);
            eviction().tryPut(Unit.UNIT);
            tell();
        });
    }

    /** Tells the holder to stop, unless it has left. */
    void stop() {
        if (!ended) {
            stopped = true;
            tell();
        }
    }

    /** Has the action run if the death comes, or fails, before the end or the next watch. */
    @SuppressWarnings("FutureReturnValueIgnored") // The action does not throw.
    void watch(Event<?> death, Runnable action) {
        IVar<Unit> fresh = Event.never().equals(death) ? null : new IVar<>("permit closed");
        IVar<Unit> armed;
        synchronized (this) {
            if (ended) {
                return;
            }
            armed = disarm;
            disarm = fresh;
        }
        disarm(armed);
        if (fresh != null) {
            Event.prioritize(fresh.readEvent().as(false), death.as(true))
                    .syncAsync()
                    .whenComplete((died, failure) -> {
                        if (failure != null || died) {
                            action.run();
                        }
                    });
        }
    }

    /** Unties the holder for good. */
    synchronized void end() {
        ended = true;
        tie(null);
    }

    /** Withdraws the watch. It comes after the end, and after the place is free, since it needs memory. */
    void disarm() {
        IVar<Unit> armed;
        synchronized (this) {
            armed = disarm;
            disarm = null;
        }
        disarm(armed);
    }

    private static void disarm(@Nullable IVar<Unit> armed) {
        if (armed != null) {
            armed.put(Unit.UNIT);
        }
    }

    private void tell() {
        stopping().tryPut(Unit.UNIT);
        synchronized (this) {
            told = true;
            interruptIfTold();
        }
    }

    private void interruptIfTold() {
        if (told && holder != null && !interrupted) {
            interrupted = true;
            Interrupts.send(holder);
        }
    }
}
