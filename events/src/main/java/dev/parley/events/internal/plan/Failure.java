package dev.parley.events.internal.plan;

import dev.parley.events.ChannelClosedException;
import dev.parley.handler.internal.wait.Failures;
import dev.parley.handler.internal.wait.OpenScopes;
import dev.parley.handler.internal.wait.ThreadRecord;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Stands in for the value of a branch that commits by throwing. No user ever holds one, so none is a value. */
public final class Failure {
    /** For a branch that is claimed when there is no room to say what failed. */
    public static final Failure NO_MEMORY =
            new Failure(() -> new OutOfMemoryError("The heap was full as this event failed"));

    private final Supplier<Throwable> exception;

    /** The exception is made by the thread that throws it, so that its trace is of use. */
    public Failure(Supplier<Throwable> exception) {
        this.exception = exception;
    }

    /** Makes the result of a branch that throws this. */
    public static Failure of(Throwable thrown) {
        return new Failure(() -> thrown);
    }

    /** Makes another thread's failure fit to throw here: its interrupt must not pass for this thread's. */
    public static Throwable foreign(Throwable thrown) {
        return thrown instanceof InterruptedException ? new CompletionException(thrown) : thrown;
    }

    /**
     * Is called as a committed branch is about to throw. If an interruptible wait has met a closed channel, and a task
     * of one of the caller's scopes has failed, that is the likely reason, and is thrown from here in its place.
     */
    public static void tellScopes(Throwable thrown, boolean interruptible) {
        OpenScopes scopes = ThreadRecord.current().ownScopes();
        if (scopes != null && !(thrown instanceof ChannelClosedException)) {
            scopes.heard(thrown);
        } else if (scopes != null && interruptible) {
            scopes.throwReasonFor(thrown.getCause());
        }
    }

    /** Gives an operation's result, or throws the failure that stands in its place. */
    public static Object valueOf(Object result, boolean interruptible) {
        if (result instanceof Failure failure) {
            throw failure.toThrow(interruptible);
        }
        return result;
    }

    private RuntimeException toThrow(boolean interruptible) {
        Throwable thrown = exception();
        tellScopes(thrown, interruptible);
        return Failures.unchecked(thrown);
    }

    Throwable exception() {
        return exception.get();
    }
}
