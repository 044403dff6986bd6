package dev.parley.limit.serving;

import dev.parley.events.Event;
import dev.parley.limit.LimitExceededException;
import dev.parley.limit.Permit;
import java.io.InterruptedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** The two ways in which a request comes by a permit that is tied to no thread. */
public final class Permits {
    private Permits() {}

    /**
     * Waits in this thread.
     *
     * @throws LimitExceededException if the request is refused
     */
    public static Permit await(Event<Permit> acquire) throws InterruptedIOException {
        try {
            Permit permit = acquire.sync();
            permit.detach(Event.never());
            return permit;
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for a place in the limiter");
        }
    }

    /**
     * Takes the outcome of an async sync that is done.
     *
     * @throws LimitExceededException if the request was refused
     */
    public static Permit outcome(CompletableFuture<Permit> admission) {
        if (admission.state() == Future.State.SUCCESS) {
            return admission.resultNow();
        }
        Throwable failure = admission.exceptionNow();
        if (failure instanceof LimitExceededException refused) {
            throw refused;
        }
        throw new IllegalStateException("The limiter has failed", failure);
    }
}
