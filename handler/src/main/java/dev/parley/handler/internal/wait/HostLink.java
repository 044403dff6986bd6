package dev.parley.handler.internal.wait;

import dev.parley.handler.Environment;
import org.jspecify.annotations.Nullable;

/** An installed handler, as the thread that waits through it sees it. */
public interface HostLink {
    /** Gives this one, or if it has ended the nearest around it that has not. */
    @Nullable
    HostLink live();

    /** Gives where tasks, time and chance come from under it. */
    Environment environment();

    /** Asks the handler whether the caller may park. */
    boolean canPark();

    /** Holds up the caller until the wait is settled. If it was resumed, nothing is thrown. */
    void park(ThreadRecord caller, Wait wait, boolean interruptible, long nanos);
}
