package dev.parley.races;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;

/** What the races share. */
final class Races {
    private static final int MOST_SPINS = 32;
    private static final int SPINS_BEFORE_YIELDING = 1024;

    private Races() {}

    /** Gives a call's result, or the name of what it threw. */
    static Object outcome(Callable<?> call) {
        try {
            return call.call();
        } catch (Exception thrown) {
            return thrown.getClass().getSimpleName();
        }
    }

    /** Gives a future's state, without waiting. */
    static Object outcome(CompletableFuture<?> future) {
        return switch (future.state()) {
            case RUNNING -> "waiting";
            case CANCELLED -> "withdrawn";
            case FAILED -> future.exceptionNow().getClass().getSimpleName();
            case SUCCESS -> future.resultNow();
        };
    }

    /** Waits for the other actor without parking, which would use up a wake-up or an interrupt. */
    static void await(BooleanSupplier condition) {
        for (int spins = 0; !condition.getAsBoolean(); spins++) {
            if (spins < SPINS_BEFORE_YIELDING) {
                Thread.onSpinWait();
            } else {
                Thread.yield();
            }
        }
    }

    /** Waits a random moment, so that actors that have just met do not always go on in the same order. */
    static void stagger() {
        for (int spins = ThreadLocalRandom.current().nextInt(MOST_SPINS); spins > 0; spins--) {
            Thread.onSpinWait();
        }
    }
}
