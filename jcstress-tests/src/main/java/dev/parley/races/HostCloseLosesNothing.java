package dev.parley.races;

import static dev.parley.races.Races.await;
import static dev.parley.races.Races.outcome;
import static dev.parley.races.Races.stagger;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.events.Channel;
import dev.parley.handler.Suspension;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** A receive that is cancelled by the closing of its installation has taken nothing. */
@JCStressTest
@Outcome(id = "true, 1", expect = ACCEPTABLE, desc = "The commit won")
@Outcome(id = "false, CancellationException", expect = ACCEPTABLE, desc = "The close won")
@State
public class HostCloseLosesNothing {
    private final Channel<Integer> channel = Channel.rendezvous();
    private volatile boolean parked;
    private volatile Installed installed;

    /** The send comes from inside the handler, so that two actors can play three parts. */
    @Actor
    public void receiverAndSender(LL_Result result) {
        installed = Host.install((waiting, cleanup) -> {
            parked = true;
            await(() -> !Suspension.handled());
            stagger();
            result.r1 = channel.trySend(1);
            await(waiting::ready);
        });
        result.r2 = outcome(channel::receive);
    }

    @Actor
    public void closer() {
        await(() -> parked);
        installed.close();
    }
}
