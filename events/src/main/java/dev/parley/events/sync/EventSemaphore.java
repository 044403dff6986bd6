package dev.parley.events.sync;

import static dev.parley.events.Unit.UNIT;
import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.Event;
import dev.parley.events.OfferLock;
import dev.parley.events.OfferQueue;
import dev.parley.events.ThrowingSupplier;
import dev.parley.events.Unit;

/**
 * A fair counting semaphore whose acquire is an event. A sync that goes another way holds no permit and no place in the
 * queue. Permits are acquired one at a time and have no owner: any thread may release one, acquired or not.
 */
public final class EventSemaphore {
    private final OfferLock lock = new OfferLock();
    private final String name;
    private final OfferQueue<Unit, Unit> acquire;

    /** Guarded by the lock. */
    private int permits;

    /**
     * Makes a semaphore.
     *
     * @param permits how many it starts with; not negative
     */
    public EventSemaphore(int permits) {
        this(permits, "semaphore");
    }

    /**
     * Makes a semaphore with a name.
     *
     * @param permits how many it starts with; not negative
     * @param name shows in errors and deadlock reports
     */
    public EventSemaphore(int permits, String name) {
        this.permits = count(permits, "EventSemaphore");
        this.name = notNull(name, "EventSemaphore", "name");
        acquire = new OfferQueue<>(lock, "acquire(" + name + ")", any -> this.permits > 0, unit -> {
            this.permits--;
            return UNIT;
        });
    }

    /**
     * Waits for a permit.
     *
     * @throws InterruptedException if interrupted first, in which case none was taken
     */
    public void acquire() throws InterruptedException {
        acquire.perform(UNIT);
    }

    /**
     * Takes a permit only if that needs no wait. It never gets ahead of a waiter.
     *
     * @return whether one was taken
     */
    public boolean tryAcquire() {
        return acquire.poll(UNIT).isDefined();
    }

    /** {@return an acquire, as an event} */
    public Event<Unit> acquireEvent() {
        return acquire.event(UNIT);
    }

    /** Adds a permit, or hands it to the longest waiter. */
    public void release() {
        release(1);
    }

    /**
     * Adds permits, or hands them to the longest waiters.
     *
     * @param count how many; not negative
     * @throws IllegalStateException if there would be more than {@link Integer#MAX_VALUE}; none is added then
     */
    public void release(int count) {
        count(count, "release");
        lock.run(() -> {
            if (count > Integer.MAX_VALUE - permits) {
                throw new IllegalStateException("release(" + this + ") would take it past " + Integer.MAX_VALUE
                        + " permits. Release each permit only once.");
            }
            permits += count;
            acquire.signal();
        });
    }

    /**
     * Holds a permit for the length of some work, however that ends.
     *
     * @param <R> the work's result
     * @param <X> what it may throw
     * @param work runs in this thread
     * @return its result
     * @throws X if it does
     * @throws InterruptedException if interrupted before the work began
     */
    public <R, X extends Exception> R call(ThrowingSupplier<R, X> work) throws X, InterruptedException {
        notNull(work, "call", "work");
        acquire();
        try {
            return work.get();
        } finally {
            release();
        }
    }

    /** {@return how many permits are free} */
    public int availablePermits() {
        return lock.call(() -> permits);
    }

    @Override
    public String toString() {
        return name;
    }

    private static int count(int permits, String operation) {
        if (permits < 0) {
            throw new IllegalArgumentException(
                    operation + ": the number of permits is " + permits + ", but must not be negative");
        }
        return permits;
    }
}
