package dev.parley.limit;

import dev.parley.limit.LimitExceededException.Reason;
import org.jspecify.annotations.Nullable;

/** What a limiter's lanes share: the steps of which their ways in are made. */
final class Entry {
    final LimiterCore core;
    final Requests requests;
    final FastPath fastPath;

    Entry(Settings settings, int limit) {
        core = new LimiterCore(settings, limit);
        requests = new Requests(core);
        fastPath = new FastPath(core);
        Admission.start(core, requests);
    }

    /** Waits for a place in this thread. Whatever this throws, no place is held. */
    Request await(Terms terms) throws InterruptedException {
        Request request = core.newRequest(terms);
        try {
            return fastPath.enter(request) ? entered(request) : new AcquireAttempt(this, terms, request).await();
        } catch (Throwable thrown) {
            // An error may have come between the grant and this thread's hearing of it.
            if (request.stage == Request.Stage.HELD) {
                fastPath.leave(request, Exit.BROKEN_OFF);
            }
            throw thrown;
        }
    }

    /** Takes a free place, or gives null. */
    @Nullable
    Request tryEnter(Terms terms) {
        Request request = core.newRequest(terms);
        return fastPath.tryEnter(request) ? entered(request) : null;
    }

    /** Is called by whoever has just got a place. */
    Request entered(Request request) {
        request.hold = Recorded.LongHold.start();
        return request;
    }

    /** Makes the permit for a place, or else gives the place back. */
    Permit permit(Request request, @Nullable Owner owner) {
        try {
            return new Permit(fastPath, core, request, owner);
        } catch (Throwable thrown) {
            fastPath.leave(request, Exit.BROKEN_OFF);
            throw thrown;
        }
    }

    /** Counts a refusal, and gives what to throw for it. */
    RuntimeException refusal(Reason reason) {
        Throwable failure = core.failure;
        if (failure != null) {
            return new IllegalStateException(
                    "Limiter '" + core.settings.name() + "' admits nobody: its manager failed, for the cause below",
                    failure);
        }
        count(reason);
        return new LimitExceededException(core.settings.name(), reason, null);
    }

    void count(Reason reason) {
        core.lock.run(() -> core.figures.refused(reason));
        new Recorded.Refusal(reason).commitFor(core.settings.name());
    }
}
