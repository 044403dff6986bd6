package dev.parley.events.internal.primitive;

import dev.parley.events.Offer;
import dev.parley.events.Primitive;
import dev.parley.events.Unit;
import dev.parley.handler.Cancel;
import dev.parley.handler.Suspension;

/** An event that is ready once a thread has ended. */
public final class Death extends Primitive<Unit> {
    private final Thread thread;

    /** Makes the event. */
    public Death(Thread thread) {
        this.thread = thread;
    }

    @Override
    public void offer(Offer<Unit> offer) {
        if (thread.getState() == Thread.State.TERMINATED) {
            offer.commit(Unit.UNIT);
        } else {
            offer.attach(Suspension.environment().watch(thread, () -> offer.commit(Unit.UNIT)));
        }
    }

    @Override
    public void withdraw(Offer<Unit> offer) {
        if (offer.attachment() instanceof Cancel watch) {
            watch.tryCancel();
        }
    }

    @Override
    public String toString() {
        return "death(" + thread.getName() + ")";
    }
}
