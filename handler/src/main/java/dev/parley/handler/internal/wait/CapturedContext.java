package dev.parley.handler.internal.wait;

import static dev.parley.handler.internal.wait.Checks.notNull;

import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A caller's context, inside which it runs work at once. Each call comes after the work of the one before has begun.
 */
public final class CapturedContext implements Executor {
    /** Replaced, never changed, under the class's monitor. */
    private static volatile List<UnaryOperator<Runnable>> hooks = List.of();

    private final Runnable restoring;

    /** The work that is about to begin. Each call writes it, and takes it again before its work begins. */
    private @Nullable Call next;

    private CapturedContext(List<UnaryOperator<Runnable>> wrappers) {
        Runnable wrapped = this::runNext;
        for (UnaryOperator<Runnable> wrapper : wrappers) {
            wrapped = notNull(wrapper.apply(wrapped), "A context hook", "wrapped task");
        }
        restoring = wrapped;
    }

    /** Captures the caller's context, or gives null if no hook is installed. */
    public static @Nullable CapturedContext ofCaller() {
        List<UnaryOperator<Runnable>> wrappers = hooks;
        return wrappers.isEmpty() ? null : new CapturedContext(wrappers);
    }

    /** Adds a hook. */
    public static synchronized void addHook(UnaryOperator<Runnable> hook) {
        hooks = Stream.concat(hooks.stream(), Stream.of(hook)).toList();
    }

    /** Removes a hook. */
    public static synchronized void removeHook(UnaryOperator<Runnable> hook) {
        hooks = hooks.stream().filter(each -> each != hook).toList();
    }

    @Override
    public void execute(Runnable work) {
        Call call = new Call(work);
        next = call;
        Failures.runReporting(restoring);
        if (!call.begun) {
            Failures.report(new IllegalStateException("A context hook did not run the task that it wrapped, so that"
                    + " runs without its context. Make the hook's result call the task."));
            runNext();
        }
        if (call.failure != null) {
            throw Failures.unchecked(call.failure);
        }
    }

    private void runNext() {
        Call call = next;
        next = null;
        if (call != null) {
            call.begun = true;
            try {
                call.work.run();
            } catch (Throwable thrown) {
                call.failure = thrown;
            }
        }
    }

    /** One piece of work, confined to the thread that runs it. Its failure is not the hook's. */
    private static final class Call {
        final Runnable work;
        boolean begun;

        @Nullable
        Throwable failure;

        Call(Runnable work) {
            this.work = work;
        }
    }
}
