package dev.parley.limit;

import org.jspecify.annotations.Nullable;

/** Says that a limiter refused a caller, whose work then never started, or evicted one. */
public final class LimitExceededException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Why. */
    private final Reason reason;

    /** Why a caller was refused or stopped. */
    public enum Reason {
        /** Every place was taken, and the limiter lets nobody wait. */
        FULL("refused a request: every place is taken. Try again later, or raise the limit."),

        /** More were waiting than {@link Limiter.Builder#maxWaiting} allows, and this was the least urgent. */
        QUEUE_FULL("refused a request: its queue is full. Try again later, or raise maxWaiting."),

        /** No place came within {@link Limiter.Builder#maxWait}. */
        TIMED_OUT("refused a request: no place came in time. Try again later, or raise maxWait."),

        /** The work had started, and was stopped to make way for a newcomer. */
        EVICTED("evicted a request to make way for a newer one. Try again later, or raise protectFor."),

        /** The limiter was closed. */
        CLOSED("refused a request: it is closed. Close a limiter only after its last use."),

        /**
         * The limiter shed a waiter, because it is adaptive or its callers {@linkplain Lane#mayLeaveUnseen may leave
         * unseen}.
         */
        OVERLOADED("refused a request: more is asked of it than the work behind it can do. Try again later."),

        /** The weight is above the fixed limit. */
        TOO_HEAVY("refused a request: its weight is above the limit. Lower the weight, or raise the limit.");

        private final String text;

        Reason(String text) {
            this.text = text;
        }
    }

    /**
     * Makes the exception, for code that turns an eviction into a failure of its own work.
     *
     * @param limiter the limiter's name
     * @param reason why
     * @param cause what the evicted work threw, if anything
     */
    public LimitExceededException(String limiter, Reason reason, @Nullable Throwable cause) {
        super("Limiter '" + limiter + "' " + Arguments.notNull(reason, "reason").text, cause);
        this.reason = reason;
    }

    /**
     * Tells why.
     *
     * @return the reason
     */
    public Reason reason() {
        return reason;
    }
}
