package dev.parley.handler;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.handler.internal.wait.CapturedContext;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;

/**
 * Carries a caller's context, such as a trace or a logging context, to wherever its work runs.
 *
 * <p>The hook is called where a task or a manager starts, an async sync begins, a member joins an event set, or work is
 * queued for a host or a limiter. While none is installed this costs nothing.
 */
public final class ContextHook implements AutoCloseable {

    private final UnaryOperator<Runnable> wrapper;

    private ContextHook(UnaryOperator<Runnable> wrapper) {
        // A fresh object, so that a wrapper which is installed twice is removed one at a time.
        this.wrapper = wrapper::apply;
    }

    /**
     * Installs a hook for the whole JVM, beside any that are there.
     *
     * @param wrapper captures the calling thread's context, and returns what runs its argument inside that context and
     *     then puts the running thread's own back. The result may be run many times, by any thread. If it throws or
     *     skips its argument, that is reported as uncaught, and the work runs all the same.
     * @return what removes the hook when it is closed
     */
    public static ContextHook install(UnaryOperator<Runnable> wrapper) {
        ContextHook hook = new ContextHook(notNull(wrapper, "ContextHook.install", "wrapper"));
        CapturedContext.addHook(hook.wrapper);
        return hook;
    }

    /**
     * Captures the caller's context, as a library that queues work of its own should.
     *
     * @return what runs work at once, in whichever thread calls it, inside that context. Each call must happen after
     *     the work of the one before has begun.
     */
    public static Executor capture() {
        Executor context = CapturedContext.ofCaller();
        return context != null ? context : Runnable::run;
    }

    /** Removes the hook. Contexts that it has captured are still restored. Closing twice is harmless. */
    @Override
    public void close() {
        CapturedContext.removeHook(wrapper);
    }
}
