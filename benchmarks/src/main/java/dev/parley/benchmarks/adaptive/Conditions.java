package dev.parley.benchmarks.adaptive;

/**
 * How things stand for a stretch of a scene.
 *
 * @param load the requests that arrive, as a multiple of what the drawn workers can do
 * @param workers those that there are, as a multiple of the drawn ones; zero in a pause
 * @param slowdown how many times as long the work takes
 */
record Conditions(double load, double workers, double slowdown, Health health) {
    enum Health {
        /** The service answers. */
        WELL,
        /** Every request hangs until it times out. */
        HANGING,
        /** Every request fails at once. */
        FAILING
    }

    static Conditions load(double load) {
        return new Conditions(load, 1, 1, Health.WELL);
    }

    Conditions workers(double share) {
        return new Conditions(load, share, slowdown, health);
    }

    Conditions slowdown(double times) {
        return new Conditions(load, workers, times, health);
    }

    Conditions health(Health state) {
        return new Conditions(load, workers, slowdown, state);
    }
}
