package dev.parley.limit;

import dev.parley.events.task.Reply;
import dev.parley.limit.LimitExceededException.Reason;
import io.vavr.control.Either;

/** A newcomer: the permit that it would hold, and a fresh channel for the go-ahead or the refusal. */
record Request(Permit permit, Reply<Either<Reason, Permit>> reply) {
    /** Returns false if the newcomer has given up, in which case the place is still free. */
    boolean grant() {
        return reply.send(Either.right(permit));
    }

    void refuse(Reason reason) {
        reply.send(Either.left(reason));
    }
}
