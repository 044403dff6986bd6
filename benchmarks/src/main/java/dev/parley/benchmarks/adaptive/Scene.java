package dev.parley.benchmarks.adaptive;

import static dev.parley.benchmarks.adaptive.Conditions.load;

import dev.parley.benchmarks.adaptive.Conditions.Health;
import java.util.function.IntFunction;

/** What happens to a service. Time is counted in service times: the mean work of a request. */
enum Scene {
    CALM("Calm", time -> load(0.6)),
    CALM_SLOW_FEW("Calm, a few requests 30 times slower", time -> load(0.6)),
    CALM_COLD("Calm, hundreds of workers, from cold", time -> load(0.6)),
    CALM_LOW_RATE("Calm, at a low rate", time -> load(0.02)),
    CALM_BURSTS("Calm, in bursts", time -> load(time % 10 < 2 ? 1.1 : 0.2)),
    CALM_PAUSES("Calm, with pauses", time -> load(0.5).workers(time % 200 < 195 ? 1 : 0)),
    SURGE("A surge to several times capacity", time -> load(middle(time) ? 4 : 0.5)),
    FEW_WORKERS("Few workers, overloaded from the start", time -> load(3)),
    OVERLOADED_SLOW_FEW("Overloaded, with the slow few", time -> load(3)),
    LONG_OVERLOAD("After long overload", time -> load(2)),
    WORKERS_LOST("Most workers are lost", time -> load(0.7).workers(later(time) ? 0.3 : 1)),
    WORKERS_GAINED("Many workers are gained", time -> load(0.7).workers(later(time) ? 1 : 0.25)),
    DEPENDENCY_SLOWS(
            "A dependency slows, with workers to spare", time -> load(0.12).slowdown(later(time) ? 5 : 1)),
    DEPENDENCY_SLOWS_OVERLOADED(
            "It slows by half again, under overload", time -> load(2).slowdown(later(time) ? 1.5 : 1)),
    TIMEOUTS("All work times out for a while", time -> load(0.6).health(outage(time) ? Health.HANGING : Health.WELL)),
    FAILS_FAST(
            "All work fails fast for a while", time -> load(0.6).health(outage(time) ? Health.FAILING : Health.WELL)),
    RETRY_STORM("A surge, and clients try three times", time -> load(middle(time) ? 2 : 0.6)),
    SHARED("Four limiters on one service, after long overload", time -> load(2));

    /** How long a scene is measured for. */
    static final int LENGTH = 1_500;

    final String title;
    final IntFunction<Conditions> conditions;

    Scene(String title, IntFunction<Conditions> conditions) {
        this.title = title;
        this.conditions = conditions;
    }

    int fewestWorkers() {
        return this == CALM_COLD ? 200 : this == SHARED || this == WORKERS_LOST || this == WORKERS_GAINED ? 12 : 3;
    }

    int mostWorkers() {
        return this == FEW_WORKERS ? 8 : 1_000;
    }

    /** Gives for how long it runs before it is measured. */
    int prelude() {
        return this == LONG_OVERLOAD || this == SHARED ? 3 * LENGTH : 0;
    }

    /** Gives the share of requests that are 30 times slower. */
    double slowShare() {
        return this == CALM_SLOW_FEW || this == OVERLOADED_SLOW_FEW ? 0.02 : 0;
    }

    int tries() {
        return this == RETRY_STORM ? 3 : 1;
    }

    int limiters() {
        return this == SHARED ? 4 : 1;
    }

    private static boolean later(int time) {
        return time >= LENGTH / 3;
    }

    private static boolean middle(int time) {
        return later(time) && time < 2 * LENGTH / 3;
    }

    private static boolean outage(int time) {
        return later(time) && time < LENGTH / 2;
    }
}
