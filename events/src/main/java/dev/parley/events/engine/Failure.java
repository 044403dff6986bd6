package dev.parley.events.engine;

import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Stands in for the value of a branch that commits by throwing. No user ever holds one, so none is a value. */
public final class Failure {
    private final Supplier<Throwable> exception;

    /** The exception is made by the thread that throws it, so that its trace is of use. */
    Failure(Supplier<Throwable> exception) {
        this.exception = exception;
    }

    static Failure of(Throwable thrown) {
        return new Failure(() -> thrown);
    }

    /** Makes another thread's failure fit to throw here: its interrupt must not pass for this thread's. */
    public static Throwable foreign(Throwable thrown) {
        return thrown instanceof InterruptedException ? new CompletionException(thrown) : thrown;
    }

    Throwable exception() {
        return exception.get();
    }
}
