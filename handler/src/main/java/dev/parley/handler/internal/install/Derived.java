package dev.parley.handler.internal.install;

import dev.parley.handler.host.Waiting;
import dev.parley.handler.internal.wait.Checks;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * A wait that is ready when its base is, or when a driver has work.
 *
 * <p>Invariant: a wake-up that has fired is taken off its base, which may outlive any number of derived waits.
 *
 * @param base the wait that the driver was given
 * @param hasWork tells whether the driver has work
 * @param arm takes a wake-up for when it has
 */
public record Derived(Waiting base, BooleanSupplier hasWork, Consumer<Runnable> arm) implements Waiting {
    @Override
    public boolean ready() {
        return base.ready() || hasWork.getAsBoolean();
    }

    @Override
    public void onResume(Runnable wake) {
        Checks.notNull(wake, "onResume", "wake-up");
        AtomicBoolean fired = new AtomicBoolean();
        Runnable once = new Runnable() {
            @Override
            public void run() {
                if (!fired.getAndSet(true)) {
                    if (base instanceof Park park) {
                        park.forget(this);
                    }
                    wake.run();
                }
            }
        };
        base.onResume(once);
        arm.accept(once);
        if (ready()) {
            once.run();
        }
    }

    @Override
    public String operation() {
        return base.operation();
    }

    @Override
    public boolean external() {
        return base.external();
    }
}
