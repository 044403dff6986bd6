package dev.parley.examples.hosts;

import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.events.task.Task;
import dev.parley.handler.host.FrameHost;
import java.time.Duration;

/** A scripted game scene: straight-line code that spans many frames, on game time. */
public final class Scene {
    private final FrameHost host;
    private final Channel<String> knocks = Channel.rendezvous("knocks");
    private final Channel<String> passwords = Channel.rendezvous("passwords");
    private int distance = 3;

    private Scene(FrameHost host) {
        this.host = host;
    }

    private void hero() throws InterruptedException {
        while (distance > 0) {
            host.nextFrame();
            distance--;
        }
        knocks.send("a traveller");
        Task.sleep(Duration.ofSeconds(3));
        passwords.send("swordfish");
    }

    private void guard() throws InterruptedException {
        say("Halt, " + knocks.receive() + "! Password?");
        Event<Boolean> answered = Event.choose(
                passwords.receiveEvent().as(true),
                Event.timeout(Duration.ofSeconds(2)).as(false));
        while (!answered.sync()) {
            say("Well?");
        }
        say("Pass.");
    }

    private void say(String line) {
        System.out.println(host.now().toMillis() + " ms: " + line);
    }

    public static void main(String[] args) {
        try (FrameHost host = FrameHost.open()) {
            Scene scene = new Scene(host);
            host.spawn("hero", scene::hero);
            host.spawn("guard", scene::guard);
            while (host.tasks() > 0) {
                host.tick(Duration.ofMillis(20));
            }
        }
    }
}
