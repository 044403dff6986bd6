package dev.parley.events.internal.commit;

import dev.parley.events.internal.plan.Steps;
import org.jspecify.annotations.Nullable;

/** The result of a leaf that stands for a choice of its own, as an event set does: the commit within that choice. */
public interface InnerCommit {
    /** Tells that choice's losers, and puts its winner's wraps in front of the rest. */
    @Nullable
    Steps finish(@Nullable Steps rest);

    /** Gives the winner's result, once. */
    @Nullable
    Object takeResult();
}
