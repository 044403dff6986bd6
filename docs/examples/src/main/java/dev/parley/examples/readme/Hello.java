package dev.parley.examples.readme;

import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.limit.Limiter;
import dev.parley.limit.Permit;
import java.time.Duration;

/** Waits for a database place, a cached answer or a timeout. Only one of them happens. */
public class Hello {
    public static void main(String[] args) throws InterruptedException {
        Limiter database = Limiter.of(1);
        Channel<String> cache = Channel.buffered(1);
        Event<String> answer = Event.choose(
                database.acquireEvent().wrap(Hello::query),
                cache.receiveEvent(),
                Event.timeout(Duration.ofMillis(100)).as("too busy"));

        try (Permit onlyPlace = database.acquire()) {
            cache.send("from the cache");
            System.out.println(answer.sync());
            System.out.println(answer.sync());
        }
        System.out.println(answer.sync());
    }

    static String query(Permit place) {
        try (place) {
            return "from the database";
        }
    }
}
