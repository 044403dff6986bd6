package dev.parley.examples.limit;

import dev.parley.events.task.Scope;
import dev.parley.events.task.Task;
import dev.parley.handler.host.TestHost;
import dev.parley.limit.Lane;
import dev.parley.limit.Limiter;
import java.time.Duration;

/** A tenant floods a limiter, and two later callers are served long before its backlog. On virtual time. */
public final class Tenants {
    private Tenants() {}

    public static void main(String[] args) {
        TestHost.run(1, () -> {
            try (Limiter limiter = Limiter.of(4);
                    Scope scope = Scope.open()) {
                Lane flood = limiter.key("flood");
                for (int i = 0; i < 100; i++) {
                    scope.run("report", () -> flood.call(() -> Task.sleep(Duration.ofSeconds(1))));
                }
                Task.sleep(Duration.ofMillis(500));
                limiter.key("quiet").call(() -> say("a quiet tenant"));
                limiter.key("flood").priority(1).weight(4).call(() -> say("an urgent export"));
            }
        });
    }

    private static void say(String who) {
        System.out.println(who + " enters at " + TestHost.now().toSeconds() + " s");
    }
}
