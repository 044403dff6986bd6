package dev.parley.handler.host;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.handler.internal.install.ActivationBudget;
import dev.parley.handler.internal.install.Delegation;
import dev.parley.handler.internal.install.Derived;
import dev.parley.handler.internal.install.Installation;
import dev.parley.handler.internal.wait.Abandonable;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Installs handlers, makes coroutines, and lets a driver stand in front of a host. */
public final class Host {
    private Host() {}

    /**
     * Routes the waits of this thread or coroutine, and of the coroutines it makes, to a handler. Installations nest.
     *
     * @param handler decides what runs while code waits
     * @return the installation, to be closed innermost first
     */
    public static Installed install(Handler handler) {
        return Installation.open(notNull(handler, "install", "handler"), "the installed handler cannot park");
    }

    /**
     * Makes every wait that is not ready throw, as the thread of an event loop needs.
     *
     * @param reason goes into the {@link dev.parley.handler.CannotSuspendException}
     * @return the installation, to be closed innermost first
     */
    public static Installed forbidParking(String reason) {
        return Installation.open(new Refusing(), notNull(reason, "forbidParking", "reason"));
    }

    /**
     * Makes a coroutine that inherits the current installation and sources. It first runs when it is resumed.
     *
     * @param body what it runs
     * @return the coroutine
     */
    public static Coroutine create(Coroutine.Body body) {
        notNull(body, "create", "body");
        return new Coroutine(null, null, body, () -> {});
    }

    /**
     * Makes a named coroutine under the caller's own installation.
     *
     * @param name names its thread, and the coroutine in errors
     * @param body what it runs
     * @return the coroutine
     */
    public static Coroutine create(String name, Runnable body) {
        return named(null, name, body);
    }

    /**
     * Makes a named coroutine under a given installation, with the sources of the thread that installed it. Any thread
     * may call this, as any may call {@link dev.parley.handler.Environment#start}.
     *
     * @param under what {@link #install} or {@link #installDriver} returned
     * @param name names its thread, and the coroutine in errors
     * @param body what it runs
     * @return the coroutine
     */
    public static Coroutine create(Installed under, String name, Runnable body) {
        if (notNull(under, "create", "installation") instanceof Installation installation) {
            return named(installation, name, body);
        }
        throw new IllegalArgumentException("create: " + under + " did not come from Host.install or installDriver");
    }

    /**
     * Installs a driver: a handler that runs coroutines of its own, and passes a wait on to the handler that it
     * displaced whenever it has nothing to run. Take {@link #delegatedPark} and {@link #delegatedCanPark} first.
     *
     * @param driver decides what runs while code waits, within the {@linkplain #turnAvailable budget}
     * @return the installation, to be closed innermost first
     */
    public static Installed installDriver(Handler driver) {
        return Installation.open(
                notNull(driver, "installDriver", "driver"), "the host beneath this driver cannot park", true);
    }

    /**
     * Captures the way to park that is in force now, for a driver that is about to be installed. Each park through it
     * asks that handler's {@code canPark} afresh, and is cancelled if that installation closes. With no handler it
     * blocks the thread.
     *
     * @return a handler whose {@code park} takes any {@link Waiting}, such as a {@linkplain #derive derived} one
     */
    public static Handler delegatedPark() {
        return new Delegation();
    }

    /**
     * Captures the handler that is in force now, for the {@code canPark} of a driver that is about to be installed.
     *
     * @return what asks that handler afresh at each call; always true if there is none
     */
    public static BooleanSupplier delegatedCanPark() {
        return new Delegation()::canPark;
    }

    /**
     * Makes a wait that is ready when another is, or when a driver has work. Each of its wake-ups fires once, for
     * whichever comes first.
     *
     * @param base the wait that the driver was given
     * @param ready tells, in any thread, whether the driver has work
     * @param arm is given a wake-up to run when the driver gets work
     * @return the wait, which has the operation of its base
     */
    public static Waiting derive(Waiting base, BooleanSupplier ready, Consumer<Runnable> arm) {
        return new Derived(
                notNull(base, "derive", "base"), notNull(ready, "derive", "ready"), notNull(arm, "derive", "arm"));
    }

    /**
     * Tells whether a driver may run another of its coroutines. The drivers of one thread, however nested, share 64
     * activations between two calls of {@link dev.parley.handler.Suspension#poll}.
     *
     * @return false if they are used up; always true when no host is beneath the drivers
     */
    public static boolean turnAvailable() {
        return ActivationBudget.ofCaller().available();
    }

    /** Counts an activation that has ended against the {@linkplain #turnAvailable budget}. */
    public static void consumeTurn() {
        ActivationBudget.ofCaller().consume();
    }

    /**
     * Asks for a share of the next poll's budget, for a driver that has work but no budget. Drivers that were served
     * longest ago are woken first. Under a host that does not poll, a timer stands in for the poll.
     *
     * @return a wait to park on, which is ready once there is budget again
     */
    public static Waiting deferTurn() {
        return ActivationBudget.ofCaller().defer();
    }

    private static Coroutine named(@Nullable Installation under, String name, Runnable body) {
        notNull(name, "create", "name");
        notNull(body, "create", "body");
        return new Coroutine(under, name, body::run, body instanceof Abandonable task ? task::abandon : () -> {});
    }

    private static final class Refusing implements Handler {
        @Override
        public void park(Waiting waiting, Runnable cleanup) {
            cleanup.run();
        }

        @Override
        public boolean canPark() {
            return false;
        }
    }
}
