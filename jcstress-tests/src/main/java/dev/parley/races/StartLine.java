package dev.parley.races;

import static dev.parley.races.Races.await;
import static dev.parley.races.Races.stagger;

import java.util.concurrent.atomic.AtomicInteger;

/** Keeps two actors in step, where one is so much the slower that they would seldom collide. */
final class StartLine {
    private final AtomicInteger arrived = new AtomicInteger();

    void cross() {
        arrived.incrementAndGet();
        await(() -> arrived.get() == 2);
        stagger();
    }
}
