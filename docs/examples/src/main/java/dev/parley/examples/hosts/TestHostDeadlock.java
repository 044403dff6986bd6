package dev.parley.examples.hosts;

import dev.parley.events.Channel;
import dev.parley.events.task.Scope;
import dev.parley.handler.host.TestFailure;
import dev.parley.handler.host.TestHost;

/** Two diners pick up their cutlery in opposite orders. The report is printed without its stack frames. */
public final class TestHostDeadlock {
    private TestHostDeadlock() {}

    public static void main(String[] args) {
        try {
            dine();
        } catch (TestFailure failure) {
            String.valueOf(failure.getMessage())
                    .lines()
                    .filter(line -> !line.strip().startsWith("at "))
                    .forEach(System.out::println);
        }
    }

    static void dine() {
        TestHost.explore(100, () -> {
            Channel<String> knife = Channel.buffered(1, "knife");
            Channel<String> fork = Channel.buffered(1, "fork");
            try (Scope scope = Scope.open()) {
                scope.run("left", () -> eat(fork, knife));
                scope.run("right", () -> eat(knife, fork));
                scope.join();
            }
        });
    }

    static void eat(Channel<String> first, Channel<String> second) throws InterruptedException {
        first.send("taken");
        second.send("taken");
        second.receive();
        first.receive();
    }
}
