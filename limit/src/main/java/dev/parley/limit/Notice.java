package dev.parley.limit;

import dev.parley.events.Unit;
import dev.parley.events.task.Reply;

/** What the manager is told, on a channel that it always receives from and where no sender waits. */
sealed interface Notice {
    /** A holder has closed its permit. */
    record Released(Permit permit) implements Notice {}

    /** A holder's thread has ended, or the event that it was detached to has fired. */
    record Died(Permit permit) implements Notice {}

    /** A caller that cannot wait for an answer means to take a free place. */
    record WalkingIn(Permit permit) implements Notice {}

    /** A caller would like to know when the notices before this one have been read. */
    record CatchUp(Reply<Unit> reply) implements Notice {}

    /** The limit has changed, or the spare places are wanted back. */
    record Recount() implements Notice {}

    /** The limiter has been closed. */
    record Closed() implements Notice {}
}
