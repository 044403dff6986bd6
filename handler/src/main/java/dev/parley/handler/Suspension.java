package dev.parley.handler;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.handler.internal.wait.Subscription;
import dev.parley.handler.internal.wait.ThreadRecord;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Lets a library wait without knowing what waiting means where it runs. */
public final class Suspension {
    private Suspension() {}

    /**
     * Waits until the subscriber resumes. A wait that is resumed during the subscription never reaches the handler;
     * any other parks through it, or blocks the thread if none is installed.
     *
     * @param <T> what the wait yields
     * @param operation names the wait in errors and reports
     * @param subscriber arranges for the wait to be resumed
     * @return the value it was resumed with, even if an interrupt came just after
     * @throws InterruptedException if interrupted first
     * @throws CannotSuspendException if the wait is not ready and the handler cannot park
     * @throws java.util.concurrent.CancellationException if the installation it parked through was closed first
     */
    public static <T extends @Nullable Object> T suspend(String operation, Subscriber<T> subscriber)
            throws InterruptedException {
        return new Subscription<T>(notNull(operation, "suspend", "operation"))
                .await(notNull(subscriber, "suspend", "subscriber"));
    }

    /**
     * Registers a readiness pump for this thread and the coroutines made under it. With no handler installed, a blocked
     * thread runs its sources itself, at least once a millisecond.
     *
     * @param name breaks ties between sources of one order
     * @param order lower runs first
     * @param poll checks for readiness without waiting, and returns how many waits it settled
     * @return what unregisters it
     */
    public static Source source(String name, int order, IntSupplier poll) {
        return ThreadRecord.current().sourceGroup().add(name, order, poll);
    }

    /**
     * Runs each source of this thread and its coroutines once, by order and then name. It needs no
     * handler.
     *
     * @return how many waits the sources settled
     */
    public static int poll() {
        return ThreadRecord.current().sourceGroup().poll();
    }

    /** {@return whether a handler is installed for this thread or coroutine} */
    public static boolean handled() {
        return ThreadRecord.current().host() != null;
    }

    /**
     * Tells whether a wait that is not ready may park here and now.
     *
     * @return false if it would throw {@link CannotSuspendException}
     */
    public static boolean canSuspend() {
        return ThreadRecord.current().canSuspend();
    }

    /**
     * Tells whether the calling code only borrows this thread, as the guards of an async sync and the turns of an
     * inline manager do. Such code may not park, and should tie nothing to the thread.
     *
     * @return true on a borrowed thread
     */
    public static boolean threadless() {
        return ThreadRecord.current().threadless();
    }

    /** {@return where tasks, time and chance come from here: the installed host's environment, or the default one} */
    public static Environment environment() {
        return ThreadRecord.current().environment();
    }
}
