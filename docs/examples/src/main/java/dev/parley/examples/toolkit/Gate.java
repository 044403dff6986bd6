package dev.parley.examples.toolkit;

import dev.parley.events.Offer;
import dev.parley.events.Primitive;
import dev.parley.events.Unit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** An event that is ready while the gate is open. Unlike an IVar, it can shut again. */
public final class Gate extends Primitive<Unit> {
    // Both guarded by the monitor. Nobody waits while it is open.
    private final Set<Offer<Unit>> waiting = new LinkedHashSet<>();
    private boolean open;

    @Override
    public void offer(Offer<Unit> offer) {
        synchronized (this) {
            if (!open) {
                waiting.add(offer);
                return;
            }
        }
        offer.commit(Unit.UNIT);
    }

    @Override
    public synchronized void withdraw(Offer<Unit> offer) {
        waiting.remove(offer);
    }

    public void open() {
        List<Offer<Unit>> released;
        synchronized (this) {
            open = true;
            released = List.copyOf(waiting);
            waiting.clear();
        }
        released.forEach(offer -> offer.commit(Unit.UNIT));
    }

    public synchronized void shut() {
        open = false;
    }

    @Override
    public synchronized String toString() {
        return open ? "open gate" : "gate with " + waiting.size() + " waiting";
    }
}
