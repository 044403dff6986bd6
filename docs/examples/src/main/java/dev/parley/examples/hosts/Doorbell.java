package dev.parley.examples.hosts;

import dev.parley.events.Channel;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;

/** Ordinary blocking code, run frame by frame under a {@link FrameLoop}. */
public final class Doorbell {
    private Doorbell() {}

    public static void main(String[] args) {
        Channel<String> bell = Channel.rendezvous("bell");
        FrameLoop loop = new FrameLoop();
        try (Installed installed = Host.install(loop)) {
            loop.spawn(() -> {
                try {
                    bell.forEach(guest -> System.out.println("  come in, " + guest));
                } finally {
                    System.out.println("  locking up");
                }
            });
            for (int frame = 1; frame <= 3; frame++) {
                System.out.println("frame " + frame);
                loop.tick();
                if (frame == 2) {
                    bell.trySend("stranger");
                }
            }
            System.out.println("closing");
        }
    }
}
