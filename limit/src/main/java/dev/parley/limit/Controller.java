package dev.parley.limit;

/**
 * Where an adaptive limit goes next: a pure function from this state and a round's findings to the next state.
 *
 * <p>Work that crowds a service is <em>stretched</em>: with twice as much inside as it can do at once, each piece takes
 * twice as long. So the places in use, divided by the stretch, are its capacity, and the limit is held a little above
 * that. The unstretched time, or <em>base</em>, cannot be an average, which drifts up, nor a minimum, which sticks. It
 * is measured, in a cycle that runs only while the limit holds work back anyway: push the limit up until the stretch is
 * plain, dip below the capacity, and hold. Other limiters on the same service feel the push, and so dip at the same
 * time.
 *
 * <p>Times are logarithms, so a difference between two is a ratio.
 *
 * @param streak how many rounds before this one had the same phase
 * @param usual the last round outside a dip
 * @param lastCost the cost in the last round
 * @param trusting whether the service has been calm and unstretched since the last dip, so that a higher base is no
 *     other limiter's doing
 */
record Controller(
        Settings.Bounds bounds,
        int limit,
        Phase phase,
        int streak,
        double base,
        Round usual,
        double lastCost,
        boolean trusting) {
    // Stretches, and factors for the limit.
    private static final double NO_STRETCH = 1.15;
    private static final double HEADROOM = 1.35;
    private static final double PLAIN_STRETCH = 1.7;
    private static final double PUSH = 1.45;
    private static final double DIP = 0.7;
    private static final double DEEPEST_DIP = 0.37;
    private static final double FURTHER_DIP = 0.6;

    // Differences in cost.
    private static final double NOISE = 0.25;
    private static final double FALL = 0.3;
    private static final double SLOWER = 0.4;
    private static final double CALM_DRIFT = 0.03;
    private static final double DRIFT = 0.015;

    // Rounds, and the requests in one.
    private static final int SETTLING_ROUNDS = 2;
    private static final int HOLDING_ROUNDS = 12;
    private static final int WARY_ROUNDS = 8;
    private static final int SHORT_ROUND = 24;
    private static final int LONG_ROUND = 80;

    /** A waiter is shed after so many times the usual time of the work, which until it is known is a second. */
    private static final int PATIENCE = 10;

    /** No shorter hiccup of the JVM sheds anybody. */
    private static final long LEAST_PATIENCE_NANOS = 50_000_000;

    enum Phase {
        /** The limit holds little back, and stays within a few times what is in use. */
        CALM,
        PUSHING,
        /** The stretch is plain, but may have been a pause. */
        CONFIRMING,
        DIPPING,
        HOLDING
    }

    static Controller start(int limit, Settings.Bounds bounds) {
        Round none = new Round(limit, limit, 0, 1, 0, Math.log(1e9));
        return new Controller(bounds, limit, Phase.PUSHING, 0, Double.POSITIVE_INFINITY, none, 0, true);
    }

    Controller next(Round round) {
        if (round.dropped() > 9 * round.timed()) {
            return to(Phase.PUSHING, Math.min(round.limit(), round.inUse()) / 2, base, usual, lastCost);
        } else if (round.timed() == 0) {
            return to(phase, round.limit(), base, usual, lastCost);
        }
        return phase == Phase.DIPPING ? afterDip(round) : afterUsual(round);
    }

    /** Gives how many requests the next round is to time: at least as many as run at once. */
    int roundSize() {
        int least = phase == Phase.CALM || phase == Phase.HOLDING ? LONG_ROUND : SHORT_ROUND;
        return Math.max(least, phase == Phase.CALM ? (int) usual.inUse() : limit);
    }

    /** Gives how long a queue may stand before its newest waiters are served first. */
    long inOrderNanos() {
        return (long) Math.exp(usual.logNanos());
    }

    long patienceNanos() {
        return Math.max(LEAST_PATIENCE_NANOS, (long) (PATIENCE * Math.exp(usual.logNanos())));
    }

    private Controller afterUsual(Round round) {
        double cost = round.cost();
        double drift = Math.min((cost - base) / 2, round.isPressed() || !trusting ? 0 : CALM_DRIFT);
        double newBase = Double.isInfinite(base) ? cost : base + drift;
        double stretch = round.stretch(newBase);
        double capacity = round.inUse() / stretch;
        int now = round.limit();
        if (stretch > PLAIN_STRETCH && phase != Phase.CONFIRMING) {
            return to(Phase.CONFIRMING, now, newBase, round, cost);
        } else if (!round.isPressed()) {
            return to(Phase.CALM, Math.clamp(now, 2 * capacity + 4, 4 * capacity + 4), newBase, round, cost);
        } else if (phase == Phase.CONFIRMING && stretch > 0.9 * PLAIN_STRETCH) {
            return to(Phase.DIPPING, Math.max(DIP * capacity, DEEPEST_DIP * round.inUse()), newBase, round, cost);
        } else if (stretch < NO_STRETCH) {
            return to(Phase.PUSHING, (phase == Phase.PUSHING ? 2 : HEADROOM) * now + 1, newBase, round, cost);
        } else if (phase == Phase.HOLDING && streak < HOLDING_ROUNDS) {
            return to(
                    phase, streak < SETTLING_ROUNDS ? Math.sqrt(now * HEADROOM * capacity) : now, newBase, round, cost);
        }
        return to(Phase.PUSHING, PUSH * now + 0.5, newBase, round, cost);
    }

    /**
     * A dip goes deeper while that helps. If it ends above the base, the work has become slower, or else other limiters
     * have kept the service crowded. Taking the one for the other would ratchet them all up, so it is slow to believe.
     */
    private Controller afterDip(Round round) {
        boolean fell = round.cost() < lastCost - FALL;
        double lowest = fell || streak == 0 ? round.cost() : (round.cost() + lastCost) / 2;
        double excess = lowest - base;
        if (fell && (trusting || Math.abs(excess) > NOISE) && round.limit() > bounds.min()) {
            return to(phase, FURTHER_DIP * round.inUse(), base, usual, lowest);
        } else if (excess > SLOWER && !trusting && streak < WARY_ROUNDS) {
            return to(phase, round.limit(), base, usual, lowest);
        }
        double rise = excess > SLOWER ? excess - Math.log(HEADROOM) : Math.min(excess / 2, DRIFT);
        double newBase = trusting || excess < -NOISE ? lowest : base + rise;
        double capacity = Math.max(round.inUse(), usual.inUse() / usual.stretch(newBase));
        return to(Phase.HOLDING, HEADROOM * capacity, newBase, round, lowest);
    }

    private Controller to(Phase next, double places, double newBase, Round newUsual, double cost) {
        return new Controller(
                bounds,
                Math.clamp(Math.round(places), bounds.min(), bounds.max()),
                next,
                next == phase ? streak + 1 : 0,
                newBase,
                newUsual,
                cost,
                trusting ? next != Phase.HOLDING : next == Phase.CALM && newUsual.stretch(newBase) < NO_STRETCH);
    }
}
