package dev.parley.examples.limit;

import dev.parley.events.Event;
import dev.parley.limit.Limiter;
import dev.parley.limit.Permit;
import java.time.Duration;

/** Takes a place in whichever of two limiters has one first. */
public final class Replicas {
    private Replicas() {}

    public static void main(String[] args) throws InterruptedException {
        try (Limiter east = Limiter.of(0);
                Limiter west = Limiter.of(1)) {
            System.out.println(Event.select(
                    east.acquireEvent().wrap(permit -> query("east", permit)),
                    west.acquireEvent().wrap(permit -> query("west", permit)),
                    Event.timeout(Duration.ofSeconds(10)).as("a stale answer")));
            System.out.println("still waiting for east: " + east.stats().waiting());
        }
    }

    private static String query(String replica, Permit permit) {
        try (permit) {
            return "an answer from " + replica;
        }
    }
}
