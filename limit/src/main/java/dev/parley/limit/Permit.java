package dev.parley.limit;

import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.sync.IVar;
import dev.parley.handler.Strand;
import dev.parley.handler.Suspension;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A place in a {@link Limiter}, held until it is closed. Any thread may use it, and none of its methods waits.
 *
 * <p>A permit is tied to the thread that acquired it: an eviction interrupts that thread, and the place is taken back
 * if the thread ends. To hand it to another thread, {@link #detach} it. One acquired by an async sync starts untied.
 */
public final class Permit implements AutoCloseable {
    // Invariants: the lock makes interrupting the holder and untying it exclusive, so no interrupt comes after a close.
    // Whoever closes the permit first, holder or manager, frees its place. No latch is set, and nothing is sent, under
    // the lock. Lock order: a permit, then its holder's entry in Interrupts.

    static final long UNLISTED = -1;

    private final Admission admission;
    private final Object lock = new Object();

    // Guarded by the lock. The volatile ones may be read without it.
    private @Nullable Strand holder;
    private @Nullable IVar<Unit> eviction;
    private @Nullable IVar<Unit> disarm;
    private @Nullable Boolean walkedIn;
    private boolean interrupted;
    private boolean closed;
    private volatile boolean evicted;
    private volatile boolean uncounted;

    // Confined to the manager's turns.
    private long number = UNLISTED;
    private long enteredAt;

    /** Makes a permit that has no place yet, tied to the caller unless that only borrows its thread. */
    Permit(Admission admission) {
        this(admission, caller());
    }

    Permit(Admission admission, @Nullable Strand holder) {
        this.admission = admission;
        this.holder = holder;
    }

    /**
     * Describes a wait for this permit's eviction. It fires just before the holder's thread is interrupted.
     *
     * @return an event that is ready once the holder has been told to stop; the place stays taken until it is closed
     */
    public Event<Unit> evictedEvent() {
        return eviction().readEvent();
    }

    /**
     * Tells whether the holder has been told to stop.
     *
     * @return true once it has, even after the permit is closed
     */
    public boolean isEvicted() {
        return evicted;
    }

    /**
     * Unties the permit from its thread, which is then neither interrupted by an eviction nor watched for its end. On
     * that thread, it clears an eviction's interrupt as {@link #close} does. A later call replaces the event.
     *
     * @param abandoned frees the place if it fires, or fails, before the permit is closed; its wraps may not wait
     */
    public void detach(Event<?> abandoned) {
        Arguments.notNull(abandoned, "event for detach");
        synchronized (lock) {
            untie();
        }
        watch(abandoned);
    }

    /**
     * Frees the place; closing again does nothing. On the permit's own thread it clears an eviction's interrupt, unless
     * an outer permit is evicted too, the task is cancelled, or the flag was set before.
     */
    @Override
    public void close() {
        if (end() && !admission.tally.leaveSpare()) {
            admission.tell(new Notice.Released(this));
            uncounted();
        }
    }

    @Override
    public String toString() {
        return "permit of limiter '" + admission.settings.name() + "'";
    }

    /** Ties a permit that nobody has been handed yet to the caller, unless that only borrows its thread. */
    void tieToCaller() {
        Strand caller = caller();
        synchronized (lock) {
            holder = caller;
            // An eviction that has yet to fire its event interrupts the new holder afterwards.
            if (eviction != null && eviction.isSet()) {
                interruptHolder();
            }
        }
    }

    /** Has the place taken back if the holder's thread ends. */
    Permit watchingHolder() {
        Thread thread = thread();
        if (thread != null) {
            watch(Event.death(thread));
        }
        return this;
    }

    /** Takes a free place if there is one. The caller and the manager both ask, and the first decides for both. */
    boolean walkIn() {
        synchronized (lock) {
            if (walkedIn == null) {
                walkedIn = admission.tally.walkIn();
            }
            return walkedIn;
        }
    }

    /** Takes the permit out of the tally, once: before its close returns, and before its place is given again. */
    Permit uncounted() {
        if (!uncounted) {
            synchronized (lock) {
                if (!uncounted) {
                    admission.tally.leave();
                    uncounted = true;
                }
            }
        }
        return this;
    }

    /** Closes the permit for a holder that has gone. Returns false if it was closed already. */
    boolean reclaim() {
        Thread thread = thread();
        if (!end()) {
            return false;
        }
        admission.tally.reclaimed.increment();
        new Recorded.Reclaim(thread).commitFor(admission.settings.name());
        uncounted();
        return true;
    }

    /** Tells the holder to stop, unless it has just left. */
    void evict() {
        synchronized (lock) {
            if (closed) {
                return;
            }
            admission.tally.evicted.increment();
            evicted = true;
        }
        new Recorded.Eviction(thread()).commitFor(admission.settings.name());
        eviction().put(Unit.UNIT);
        synchronized (lock) {
            interruptHolder();
        }
    }

    /** Notes the permit's number among those that may be evicted, and starts its protection. */
    void list(long numberOfEntry) {
        number = numberOfEntry;
        enteredAt = now();
    }

    /** Gives up that number, and returns it. */
    long unlist() {
        long was = number;
        number = UNLISTED;
        return was;
    }

    Duration protectionLeft() {
        return admission.settings.protectFor().minusNanos(now() - enteredAt);
    }

    private long now() {
        return admission.settings.protectFor().isZero()
                ? 0
                : Suspension.environment().nanoTime();
    }

    private boolean end() {
        IVar<Unit> armed;
        synchronized (lock) {
            if (closed) {
                return false;
            }
            closed = true;
            untie();
            armed = disarm;
            disarm = null;
        }
        disarm(armed);
        return true;
    }

    private void watch(Event<?> death) {
        IVar<Unit> fresh = Event.never().equals(death) ? null : new IVar<>("permit closed");
        IVar<Unit> armed;
        synchronized (lock) {
            if (closed) {
                return;
            }
            armed = disarm;
            disarm = fresh;
        }
        disarm(armed);
        if (fresh != null) {
            admission.watch(this, death, fresh.readEvent());
        }
    }

    private static void disarm(@Nullable IVar<Unit> armed) {
        if (armed != null) {
            armed.put(Unit.UNIT);
        }
    }

    private static @Nullable Strand caller() {
        return Suspension.threadless() ? null : Strand.current();
    }

    /** The caller holds the lock. */
    private void interruptHolder() {
        if (holder != null && !interrupted) {
            interrupted = true;
            Interrupts.send(holder);
        }
    }

    /** The caller holds the lock. */
    private void untie() {
        if (holder != null && interrupted) {
            Interrupts.retract(holder);
        }
        holder = null;
    }

    private @Nullable Thread thread() {
        synchronized (lock) {
            return holder == null ? null : holder.thread();
        }
    }

    private IVar<Unit> eviction() {
        synchronized (lock) {
            if (eviction == null) {
                eviction = new IVar<>("eviction");
            }
            return eviction;
        }
    }
}
