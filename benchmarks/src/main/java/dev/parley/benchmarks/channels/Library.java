package dev.parley.benchmarks.channels;

import dev.parley.benchmarks.channels.Row.Style;
import java.time.Duration;
import java.util.List;

/**
 * What the workloads ask of a Java library. A JVM loads one implementation only, so these calls are inlined.
 *
 * @param <C> its channel
 */
interface Library<C> {
    /** A rendezvous channel if the capacity is 0. */
    C channel(int capacity);

    void send(C channel, Object message) throws InterruptedException;

    Object receive(C channel) throws InterruptedException;

    /** Throws if the time runs out. */
    Object receive(C channel, Duration timeout) throws Exception;

    /**
     * A choice of receives. From {@code WRAP} on, branch {@code i} counts down {@code left[i]} when it wins; under
     * {@code GUARD} it is offered only while that is positive.
     */
    default Choice receiveAny(List<C> channels, Style style, int[] left) {
        throw noChoice();
    }

    /** Sends on whichever channel is ready. */
    default void sendAny(List<C> channels, Object message) throws InterruptedException {
        throw noChoice();
    }

    /** Hands the service that many requests, from whichever channel has one. */
    default void manage(C first, C second, int requests, Style style, Service service) throws Exception {
        throw noChoice();
    }

    private UnsupportedOperationException noChoice() {
        return new UnsupportedOperationException(getClass().getSimpleName() + " cannot choose among channels");
    }

    static Object countDown(int[] left, int branch, Object message) {
        left[branch]--;
        return message;
    }

    interface Choice {
        Object receive() throws InterruptedException;
    }

    interface Service {
        void serve(Object request) throws InterruptedException;
    }
}
