package dev.parley.examples.toolkit;

import dev.parley.events.Offer;
import dev.parley.events.OfferLock;
import dev.parley.events.OfferQueue;
import dev.parley.events.Primitive;
import dev.parley.events.Unit;

/** An event that is ready while the gate is open. Unlike an IVar, it can shut again. */
public final class Gate extends Primitive<Unit> {
    private final OfferLock lock = new OfferLock();
    private boolean open; // Guarded by the lock.
    private final OfferQueue<Unit, Unit> waiting = new OfferQueue<>(lock, "gate", any -> open, unit -> unit);

    @Override
    public void offer(Offer<Unit> offer) {
        waiting.enrol(offer, Unit.UNIT);
    }

    @Override
    public void withdraw(Offer<Unit> offer) {
        waiting.withdraw(offer);
    }

    public void setOpen(boolean now) {
        lock.run(() -> {
            open = now;
            waiting.signal();
        });
    }

    @Override
    public String toString() {
        return lock.call(() -> open ? "open gate" : "gate with " + waiting.size() + " waiting");
    }
}
