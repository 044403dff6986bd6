package dev.parley.events.internal.plan;

import dev.parley.events.Event;
import dev.parley.handler.internal.wait.Checks;
import org.jspecify.annotations.Nullable;

/**
 * What is left of a sync after its commit: a value or a failure, and the wraps to run on it. Confined to one thread.
 */
public final class Completion {
    /** Stands for the null that a future may yield, where null itself would mean that there is no result. */
    public static final Object NULL = new Object();

    @Nullable
    public Object value;

    @Nullable
    public Throwable failure;

    @Nullable
    public Steps steps;

    /** Makes what is left of a sync whose branch gave that result. */
    public Completion(@Nullable Object result, @Nullable Steps steps) {
        this.steps = steps;
        if (result instanceof Failure failed) {
            failure = failed.exception();
        } else {
            value = result == NULL ? null : result;
        }
    }

    /** Runs wraps until none is left, or one gives a further event to sync on, which this returns. */
    @SuppressWarnings("NullAway") // A null that a future or a wrap gave is passed on as it is.
    @Nullable
    public Event<?> run() {
        while (steps != null) {
            Wrap<?> wrap = steps.wrap;
            steps = steps.rest;
            if (wrap.catches == null ? failure == null : wrap.catches.isInstance(failure)) {
                try {
                    value = wrap.function.apply(failure == null ? value : failure);
                    failure = null;
                    if (wrap.continues) {
                        return (Event<?>) Checks.notNull(value, "then", "returned event");
                    }
                } catch (Throwable thrown) {
                    failure = thrown;
                }
            }
        }
        return null;
    }
}
