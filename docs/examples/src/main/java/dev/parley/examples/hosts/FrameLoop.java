package dev.parley.examples.hosts;

import dev.parley.handler.Suspension;
import dev.parley.handler.host.Coroutine;
import dev.parley.handler.host.Handler;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Waiting;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A frame host from scratch: scripts run only inside {@link #tick}, one at a time. */
public final class FrameLoop implements Handler {
    // Any thread may add to it. Only the loop's thread takes from it.
    private final Queue<Coroutine> runnable = new ConcurrentLinkedQueue<>();

    public void spawn(Coroutine.Body script) {
        runnable.add(Host.create(script));
    }

    @Override
    public void park(Waiting waiting, Runnable cleanup) {
        Coroutine self = Coroutine.current();
        waiting.onResume(() -> runnable.add(self));
        Coroutine.pause();
    }

    @Override
    public boolean canPark() {
        return Coroutine.inside();
    }

    public void tick() {
        Suspension.poll();
        for (int due = runnable.size(); due > 0; due--) {
            runnable.remove().resume();
        }
    }

    @Override
    public void shutdown() {
        while (!runnable.isEmpty()) {
            runnable.remove().close();
        }
    }
}
