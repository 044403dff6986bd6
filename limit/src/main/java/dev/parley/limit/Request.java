package dev.parley.limit;

import dev.parley.events.task.Reply;
import dev.parley.limit.LimitExceededException.Reason;
import io.vavr.control.Either;

/** A newcomer, and a fresh channel for the go-ahead or the refusal. */
record Request(Entrance entrance, Reply<Either<Reason, Permit>> reply) {
    /** Gives the permit that it would hold. */
    Permit permit() {
        return entrance.permit;
    }

    /** Returns false if the newcomer is known to have given up. */
    boolean stands() {
        return entrance.awaits(reply);
    }

    /** Returns false if the newcomer has given up, in which case the place is still free. */
    boolean grant() {
        return answer(Either.right(permit()));
    }

    void refuse(Reason reason) {
        answer(Either.left(reason));
    }

    private boolean answer(Either<Reason, Permit> answer) {
        boolean heard = reply.send(answer);
        if (!heard) {
            entrance.missTurn(reply);
        }
        return heard;
    }
}
