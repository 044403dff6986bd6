package dev.parley.limit;

import dev.parley.events.Event;
import dev.parley.events.OfferLock;
import dev.parley.events.Unit;
import dev.parley.handler.Cancel;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * A place in a {@link Limiter}, held until it is closed. Any thread may use it, and it may be handed on.
 *
 * <p>A permit is tied to the thread that acquired it, unless that was an async sync. An eviction interrupts that
 * thread, and if its task fails or is cancelled, the place comes back as the task ends. A permit that becomes
 * unreachable while open is closed, and reported as a leak.
 */
public final class Permit implements AutoCloseable {
    private final Place place;
    private final Cancel leakWatch;

    /** Written by anyone, before the close. */
    private volatile Exit exit = Exit.DONE;

    /** All that it takes to free the place, and nothing that keeps the permit reachable. */
    private record Place(FastPath fastPath, LimiterCore core, Request request, Holding holding) {
        void free(Exit how) {
            boolean takenBack = how == Exit.RECLAIMED || how == Exit.LEAKED;
            Thread holder = takenBack ? holding.thread() : null;
            holding.end();
            if (fastPath.leave(request, how) && takenBack) {
                new Recorded.Reclaim(holder, how == Exit.LEAKED).commitFor(core.settings.name());
                if (how == Exit.LEAKED && !core.closed) {
                    reportLeak(holder);
                }
            }
            holding.disarm();
        }

        private void reportLeak(@Nullable Thread holder) {
            String text = "A permit of " + core + (holder == null ? "" : ", held by " + holder + ",")
                    + " became unreachable without being closed, and its place has been taken back."
                    + " Close each permit, with try-with-resources if you can.";
            System.getLogger(Limiter.class.getName())
                    .log(System.Logger.Level.WARNING, text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " "));
        }

        void reclaim() {
            free(Exit.RECLAIMED);
        }

        /** Goes through the environment, so that under a host the place comes back when that has control. */
        void forgotten() {
            if (!holding.hasEnded()) {
                core.environment.execute(() -> free(Exit.LEAKED));
            }
        }
    }

    Permit(FastPath fastPath, LimiterCore core, Request request, @Nullable Owner owner) {
        place = new Place(fastPath, core, request, request.holding != null ? request.holding : new Holding());
        leakWatch = core.environment.whenUnreachable(this, place::forgotten);
        if (owner != null) {
            tieTo(owner);
        }
    }

    /** {@return an event that is ready once the holder is evicted, just before its thread is interrupted} */
    public Event<Unit> evictedEvent() {
        return place.holding.eviction().readEvent();
    }

    /** {@return whether the holder has been evicted; the place stays taken until the permit is closed} */
    public boolean isEvicted() {
        return place.holding.isEvicted();
    }

    /**
     * {@return an event that is ready once the holder is evicted, its {@code callAsync} is cancelled, or {@link #stop}
     * is called}
     */
    public Event<Unit> stoppedEvent() {
        return place.holding.stopping().readEvent();
    }

    /** {@return whether the holder has been told to stop, in any of the ways of {@link #stoppedEvent}} */
    public boolean isStopped() {
        return place.holding.isStopped();
    }

    /**
     * Tells the holder to stop, as for a client that has left: {@link #stoppedEvent} fires, and then the permit's
     * thread is interrupted as by an eviction. On a closed permit it does nothing.
     */
    public void stop() {
        place.holding.stop();
    }

    /**
     * Notes that the work timed out or was refused downstream, for an adaptive limit. The permit must still be closed.
     */
    public void dropped() {
        exit = Exit.DROPPED;
    }

    /**
     * Ties the permit to the calling thread, in place of any other, and of any event given to {@link #detach(Event)}.
     */
    public void attach() {
        Owner owner = Owner.caller();
        if (owner == null) {
            detach();
        } else {
            tieTo(owner);
        }
    }

    /**
     * Unties the permit from its thread, which is then neither interrupted nor watched. On that thread, it clears an
     * eviction's interrupt as {@link #close} does.
     */
    public void detach() {
        detach(Event.never());
    }

    /**
     * Unties the permit, and has an event free the place. A later call replaces the event.
     *
     * @param abandoned frees the place if it fires, or fails, before the permit is closed; its wraps may not wait
     */
    public void detach(Event<?> abandoned) {
        Arguments.notNull(abandoned, "event for detach");
        place.holding.tie(null);
        // The action holds the permit, which is not forgotten while its event may still fire.
        place.holding.watch(abandoned, () -> leave(Exit.RECLAIMED));
    }

    /**
     * Frees the place; closing again does nothing. On the permit's own thread it clears an eviction's interrupt, unless
     * an outer permit is evicted too, the task is cancelled, or the flag was set before.
     */
    @Override
    public void close() {
        leave(Exit.DONE);
    }

    @Override
    public String toString() {
        return "permit of " + place.core;
    }

    void leave(Exit how) {
        OfferLock.requireStackRoom();
        try {
            place.free(exit == Exit.DROPPED && how != Exit.RECLAIMED ? exit : how);
            leakWatch.tryCancel();
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    private void tieTo(Owner owner) {
        place.holding.tie(owner.strand());
        place.holding.watch(owner.death(place.core.settings), place::reclaim);
    }
}
