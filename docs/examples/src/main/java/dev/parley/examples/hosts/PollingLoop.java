package dev.parley.examples.hosts;

import dev.parley.events.Channel;
import dev.parley.events.task.Manager;
import dev.parley.handler.Source;
import dev.parley.handler.Suspension;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/** An embedding that installs no handler and starts no thread: its loop only polls. */
public final class PollingLoop {
    private PollingLoop() {}

    public static void main(String[] args) {
        Queue<String> device = new ArrayDeque<>(List.of("h", "i"));
        Channel<String> keys = Channel.rendezvous("keys");
        var editor = Manager.of("editor", "", line -> keys.receiveEvent().wrap(key -> line + key))
                .onStop(line -> System.out.println("typed " + line));

        try (Manager<String> running = editor.inline();
                Source keyboard = Suspension.source("keyboard", 0, () -> pump(device, keys))) {
            for (int turn = 1; turn <= 3; turn++) {
                System.out.println("turn " + turn + " settled " + Suspension.poll());
            }
        }
    }

    private static int pump(Queue<String> device, Channel<String> keys) {
        if (device.isEmpty() || !keys.trySend(device.element())) {
            return 0;
        }
        device.remove();
        return 1;
    }
}
