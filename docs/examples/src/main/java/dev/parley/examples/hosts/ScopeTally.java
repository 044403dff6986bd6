package dev.parley.examples.hosts;

import dev.parley.events.Channel;
import dev.parley.events.task.Scope;
import java.util.ArrayList;
import java.util.List;

/** Two tasks and their owner share a plain list. */
public final class ScopeTally {
    private ScopeTally() {}

    public static void main(String[] args) throws InterruptedException {
        List<String> log = new ArrayList<>();
        Channel<String> words = Channel.rendezvous("words");
        try (Scope scope = Scope.cooperative()) {
            scope.run("listener", () -> log.add("heard " + words.receive()));
            scope.run("speaker", () -> words.send("hello"));
            log.add("nothing has run yet");
            scope.join();
        }
        System.out.println(log);
    }
}
