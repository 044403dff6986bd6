package dev.parley.handler.internal.wait;

import dev.parley.handler.internal.system.SharedThreads;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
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
        if (!holds(next, first)) {
            first.addSuppressed(next);
        } else if (!isOnlyWrapping(next, first)) {
            first.addSuppressed(new Echo(next, first));
        }
        return first;
    }

    /** Tells whether a failure is another, or has it among its causes and all that they suppress. */
    public static boolean holds(Throwable failure, Throwable part) {
        return findPart(failure, each -> each == part) != null;
    }

    /** Finds the nearest of a failure's parts, itself included, that passes a test. */
    public static @Nullable Throwable findPart(Throwable failure, Predicate<Throwable> test) {
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>(4));
        ArrayDeque<Throwable> unseen = new ArrayDeque<>(List.of(failure));
        Throwable part = unseen.poll();
        for (; part != null && !test.test(part); part = unseen.poll()) {
            if (seen.add(part)) {
                if (part.getCause() != null) {
                    unseen.add(part.getCause());
                }
                Collections.addAll(unseen, part.getSuppressed());
            }
        }
        return part;
    }

    /** Hands the uncaught-exception handler a failure that has nobody to be thrown at. */
    public static void report(Throwable failure) {
        SharedThreads.report(failure);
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
            if (cause != null && !holds(cause, earlier)) {
                initCause(cause);
            }
            Arrays.stream(later.getSuppressed())
                    .filter(suppressed -> !holds(suppressed, earlier))
                    .forEach(this::addSuppressed);
        }

        @Override
        @SuppressWarnings("OverrideThrowableToString") // It is to read as the failure that it stands for.
        public String toString() {
            return getMessage() + " (which followed from the failure above)";
        }
    }
}
