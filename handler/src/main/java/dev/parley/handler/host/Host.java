package dev.parley.handler.host;

import static dev.parley.handler.internal.Checks.notNull;

import dev.parley.handler.internal.Abandonable;
import dev.parley.handler.internal.Installation;

/** Installs handlers and makes coroutines. */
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
        return new Coroutine(null, body, () -> {});
    }

    /**
     * Makes a named coroutine, as {@link dev.parley.handler.Environment#start} needs.
     *
     * @param name names its thread, and the coroutine in errors
     * @param body what it runs
     * @return the coroutine
     */
    public static Coroutine create(String name, Runnable body) {
        notNull(name, "create", "name");
        notNull(body, "create", "body");
        return new Coroutine(name, body::run, body instanceof Abandonable task ? task::abandon : () -> {});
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
