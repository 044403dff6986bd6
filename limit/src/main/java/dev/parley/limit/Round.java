package dev.parley.limit;

/**
 * What one round of measuring found.
 *
 * @param limit the limit at its end
 * @param inUse how many places were taken, on average
 * @param pressure the share of the time for which the limit held work back
 * @param timed how many requests ran their course
 * @param dropped how many timed out or were refused downstream
 * @param logNanos the mean logarithm of the time that the former took, which a few slow ones hardly move
 */
record Round(int limit, double inUse, double pressure, int timed, int dropped, double logNanos) {
    boolean isPressed() {
        return pressure > 0.5;
    }

    /** Gives that logarithm, raised for the requests that were dropped. Some must have been timed. */
    double cost() {
        return logNanos + 2 * Math.log1p((double) dropped / timed);
    }

    /** Gives how many times dearer the work was than at that cost, and at least one. */
    double stretch(double base) {
        return Math.exp(Math.max(0, cost() - base));
    }
}
