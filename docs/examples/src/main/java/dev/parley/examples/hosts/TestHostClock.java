package dev.parley.examples.hosts;

import dev.parley.events.Deadline;
import dev.parley.events.Event;
import dev.parley.events.Ticker;
import dev.parley.handler.host.TestHost;
import java.time.Duration;

/** An hour passes in no time. */
public final class TestHostClock {
    private TestHostClock() {}

    public static void main(String[] args) {
        TestHost.run(1, () -> {
            Ticker ticker = Ticker.every(Duration.ofMinutes(25));
            Deadline deadline = Deadline.after(Duration.ofHours(1));
            while (Event.select(ticker.event().as(true), deadline.event().as(false))) {
                System.out.println("tick at " + TestHost.now());
            }
            System.out.println("done at " + TestHost.now());
        });
    }
}
