package dev.parley.examples.limit;

import dev.parley.events.task.Task;
import dev.parley.handler.host.TestHost;
import dev.parley.limit.LimitExceededException;
import dev.parley.limit.Limiter;
import dev.parley.limit.OverLimit;
import java.time.Duration;

/** Two reports want one place, under each policy, on virtual time. */
public final class Reports {
    private Reports() {}

    public static void main(String[] args) {
        for (OverLimit policy : OverLimit.values()) {
            TestHost.run(1, () -> {
                try (Limiter limiter = Limiter.of(1, policy)) {
                    Task<String> first = Task.spawn("first", () -> report(limiter));
                    Task.sleep(Duration.ofSeconds(1));
                    String second = report(limiter);
                    System.out.println(policy + ": first " + first.join() + ", second " + second);
                }
            });
        }
    }

    private static String report(Limiter limiter) throws InterruptedException {
        try {
            limiter.call(() -> Task.sleep(Duration.ofSeconds(3)));
            return "done at " + TestHost.now().toSeconds() + " s";
        } catch (LimitExceededException stopped) {
            return stopped.reason() + " at " + TestHost.now().toSeconds() + " s";
        }
    }
}
