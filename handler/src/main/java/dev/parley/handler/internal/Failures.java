package dev.parley.handler.internal;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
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

    /** Keeps the first failure, with the next one suppressed in it. It makes no cycle if the next holds the first. */
    public static Throwable combine(@Nullable Throwable first, Throwable next) {
        if (first == null) {
            return next;
        }
        if (!partsOf(next).contains(first)) {
            first.addSuppressed(next);
        } else if (!isOnlyWrapping(next, first)) {
            first.addSuppressed(new Echo(next, first));
        }
        return first;
    }

    /** Gives a failure with all its causes and all that they suppress, as a set that compares by identity. */
    public static Set<Throwable> partsOf(Throwable failure) {
        Set<Throwable> parts = Collections.newSetFromMap(new IdentityHashMap<>(4));
        ArrayDeque<Throwable> unseen = new ArrayDeque<>(List.of(failure));
        for (Throwable part = unseen.poll(); part != null; part = unseen.poll()) {
            if (parts.add(part)) {
                Collections.addAll(unseen, part.getSuppressed());
                if (part.getCause() != null) {
                    unseen.add(part.getCause());
                }
            }
        }
        return parts;
    }

    /** Hands the uncaught-exception handler a failure that has nobody to be thrown at. */
    public static void report(Throwable failure) {
        Thread thread = Thread.currentThread();
        report(failure, thread, thread.getUncaughtExceptionHandler());
    }

    @SuppressWarnings("CatchAndPrintStackTrace") // Nothing else is left to tell, and the caller must go on.
    static void report(Throwable failure, Thread thread, Thread.UncaughtExceptionHandler handler) {
        try {
            handler.uncaughtException(thread, failure);
        } catch (OutOfMemoryError | StackOverflowError ignored) {
            // There is no room to print that either.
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

    private static boolean isOnlyWrapping(Throwable wrapper, Throwable failure) {
        return wrapper == failure
                || (wrapper instanceof CompletionException
                        && wrapper.getCause() == failure
                        && wrapper.getSuppressed().length == 0);
    }

    /** Stands for a failure that holds an earlier one, inside that one: all of it but the way back. */
    private static final class Echo extends Exception {
        private static final long serialVersionUID = 1L;

        Echo(Throwable later, Throwable earlier) {
            super(later.toString());
            setStackTrace(later.getStackTrace());
            Throwable cause = later.getCause();
            if (cause != null && !partsOf(cause).contains(earlier)) {
                initCause(cause);
            }
            Arrays.stream(later.getSuppressed())
                    .filter(suppressed -> !partsOf(suppressed).contains(earlier))
                    .forEach(this::addSuppressed);
        }

        @Override
        @SuppressWarnings("OverrideThrowableToString") // It is to read as the failure that it stands for.
        public String toString() {
            return getMessage() + " (which followed from the failure above)";
        }
    }
}
