package dev.parley.races;

import static dev.parley.races.Races.await;
import static dev.parley.races.Races.outcome;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.events.Channel;
import dev.parley.handler.Strand;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** An interrupted receive either throws having taken nothing, or returns its value with the interrupt still set. */
@JCStressTest
@Outcome(id = "true, 1, true", expect = ACCEPTABLE, desc = "The commit won")
@Outcome(id = "false, InterruptedException, false", expect = ACCEPTABLE, desc = "The interrupt won")
@State
public class InterruptLosesNothing {
    private final StartLine start = new StartLine();
    private final Channel<Integer> channel = Channel.rendezvous();
    private volatile Strand parked;
    private volatile boolean interruptSent;

    /** The send comes from inside the handler, so that two actors can play three parts. */
    @Actor
    public void receiverAndSender(LLL_Result result) {
        try (Installed installed = Host.install((waiting, cleanup) -> {
            parked = Strand.current();
            start.cross();
            result.r1 = channel.trySend(1);
            await(waiting::ready);
        })) {
            result.r2 = outcome(() -> {
                try {
                    return channel.receive();
                } finally {
                    await(() -> interruptSent);
                }
            });
        }
        result.r3 = Thread.interrupted();
    }

    @Actor
    public void interrupter() {
        start.cross();
        parked.interrupt();
        interruptSent = true;
    }
}
