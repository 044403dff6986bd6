package dev.parley.limit;

/** How a holder left. */
enum Exit {
    /** Its work ran its course. */
    DONE,
    /** Its work timed out, or was refused downstream. */
    DROPPED,
    /** Its work failed or was stopped, so the time that it took says nothing. */
    BROKEN_OFF,
    /** Its task or thread ended, or the event that it was detached to fired. */
    RECLAIMED,
    /** Its permit became unreachable. */
    LEAKED;

    private static final int MOST_CAUSES = 8;

    /** Tells how work left that threw this. */
    static Exit after(Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++, cause = cause.getCause()) {
            // By name, since the JDK's HTTP client, JDBC and most other clients have a timeout of their own.
            if (cause instanceof LimitExceededException
                    || cause.getClass().getName().endsWith("TimeoutException")) {
                return DROPPED;
            }
        }
        return BROKEN_OFF;
    }
}
