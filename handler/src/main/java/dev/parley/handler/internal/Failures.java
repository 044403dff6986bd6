package dev.parley.handler.internal;

import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The ways in which a failure reaches somebody. */
public final class Failures {
    private Failures() {}

    /** Gives what to throw for a failure: itself if unchecked, else a wrapper. An error is thrown from here. */
    public static RuntimeException unchecked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException runtime ? runtime : new CompletionException(failure);
    }

    /** Keeps the first failure, with the next one suppressed in it. */
    @SuppressWarnings("ReferenceEquality") // A throwable cannot suppress itself.
    public static Throwable combine(@Nullable Throwable first, Throwable next) {
        if (first == null) {
            return next;
        }
        if (first != next) {
            first.addSuppressed(next);
        }
        return first;
    }

    /** Hands the uncaught-exception handler a failure that has nobody to be thrown at. */
    @SuppressWarnings("CatchAndPrintStackTrace") // Nothing else is left to tell, and the caller must go on.
    public static void report(Throwable failure) {
        Thread thread = Thread.currentThread();
        try {
            thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
        } catch (Throwable fromHandler) {
            fromHandler.printStackTrace();
        }
    }

    /** Runs a callback whose failure must not disturb the caller, who may hold a message. */
    public static void runReporting(Runnable callback) {
        try {
            callback.run();
        } catch (Throwable failure) {
            report(failure);
        }
    }
}
