package dev.parley.events;

/**
 * An event that is not made of others. Extend it to define a wait of your own, which then composes like any other and
 * works under every host. Parley calls these methods; they must be thread-safe, and must not wait. An
 * {@link OfferQueue} does the work of both.
 *
 * @param <T> what the event yields
 */
public abstract non-sealed class Primitive<T> extends Event<T> {
    /** Makes a primitive; doing so should have no effect. */
    protected Primitive() {}

    /**
     * Takes part in one sync. If the event is ready, commit the offer. Otherwise keep it, in the same atomic step as
     * the check, and commit it when the event becomes ready. If this throws, the branch fails.
     *
     * @param offer the sync's offer to this branch
     */
    public abstract void offer(Offer<T> offer);

    /**
     * Forgets an offer that did not win. It is called once for each such offer, kept or not.
     *
     * @param offer what {@link #offer} was given
     */
    public abstract void withdraw(Offer<T> offer);

    /**
     * Lets a choice pass over this branch cheaply while it looks for a ready one. A wrong true costs only time.
     *
     * @return false only if the event is certainly not ready
     */
    public boolean mayBeReady() {
        return true;
    }

    /**
     * Tells a host on virtual time to give the outside a moment before it moves the clock past a wait for this event.
     *
     * @return true if something that no host schedules, such as a socket, makes the event ready
     */
    public boolean external() {
        return false;
    }

    /**
     * Describes the event in errors and deadlock reports.
     *
     * @return by default, the name of the class
     */
    @Override
    public String toString() {
        return getClass().getName();
    }
}
