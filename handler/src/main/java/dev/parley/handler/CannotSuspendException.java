package dev.parley.handler;

/** An operation had to wait where waiting is not allowed. It has sent and taken nothing. */
public final class CannotSuspendException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    /**
     * Describes a refused wait.
     *
     * @param operation what would have waited
     * @param reason why it may not
     */
    public CannotSuspendException(String operation, String reason) {
        super(operation + " cannot wait here: " + reason + ". Use syncAsync or poll, or move the wait to a task.");
    }
}
