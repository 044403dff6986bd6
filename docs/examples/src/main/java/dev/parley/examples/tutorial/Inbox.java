package dev.parley.examples.tutorial;

import dev.parley.events.Channel;
import dev.parley.events.Event;
import java.time.Duration;

/** A choice, built once and synced twice. */
public final class Inbox {
    private Inbox() {}

    public static void main(String[] args) throws InterruptedException {
        Channel<String> mail = Channel.buffered(8);
        Channel<Integer> calls = Channel.buffered(8);
        Event<String> news = Event.choose(
                mail.receiveEvent().wrap(subject -> "mail about " + subject),
                calls.receiveEvent().wrap(line -> "a call on line " + line));
        Event<String> newsOrQuiet =
                Event.prioritize(news, Event.timeout(Duration.ofMillis(50)).as("all quiet"));

        calls.send(2);
        System.out.println(newsOrQuiet.sync());
        System.out.println(newsOrQuiet.sync());
    }
}
