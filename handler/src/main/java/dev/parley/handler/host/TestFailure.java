package dev.parley.handler.host;

import org.jspecify.annotations.Nullable;

/** A run of the {@link TestHost} failed. The message gives the seed, each task's wait and place, and the last steps. */
public final class TestFailure extends AssertionError {
    private static final long serialVersionUID = 1L;

    /** How the run failed. */
    private final Kind kind;

    /** The run's seed. */
    private final long seed;

    /** The ways in which a run fails. */
    public enum Kind {
        /** The body threw, or a failure in another task reached nobody. That failure is the cause. */
        FAILED,
        /** Every task waits, and no timer is set. */
        DEADLOCK,
        /** The body returned while other tasks were still waiting. */
        LEFT_RUNNING,
        /** The run used up its steps, or a task kept control without reaching a sync. */
        ENDLESS
    }

    /**
     * Describes a failed run.
     *
     * @param kind how it failed
     * @param seed its seed
     * @param report the message
     * @param cause what was thrown, if anything
     */
    public TestFailure(Kind kind, long seed, String report, @Nullable Throwable cause) {
        super(report, cause);
        this.kind = kind;
        this.seed = seed;
    }

    /** {@return how the run failed} */
    public Kind kind() {
        return kind;
    }

    /** {@return the seed, which replays the run under {@link TestHost#run}} */
    public long seed() {
        return seed;
    }
}
