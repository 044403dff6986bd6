package dev.parley.examples.hosts;

import dev.parley.events.Channel;
import dev.parley.events.task.Task;
import dev.parley.handler.host.FrameHost;
import java.time.Duration;

/** A door that closes by itself, on game time. */
public final class FrameHostLoop {
    private FrameHostLoop() {}

    public static void main(String[] args) {
        Channel<String> knocks = Channel.unbounded("knocks");
        try (FrameHost host = FrameHost.open()) {
            host.spawn(
                    "door",
                    () -> knocks.forEach(visitor -> {
                        System.out.println(host.now().toMillis() + " ms: open for " + visitor);
                        Task.sleep(Duration.ofSeconds(1));
                        System.out.println(host.now().toMillis() + " ms: shut");
                    }));
            for (int frame = 1; frame <= 100; frame++) {
                if (frame == 10) {
                    knocks.trySend("the player");
                }
                host.tick(Duration.ofMillis(20));
            }
        }
    }
}
