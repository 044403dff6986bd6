package dev.parley.races;

import static dev.parley.races.Races.outcome;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.events.Channel;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** Each side of a rendezvous sees the plain writes that the other made before it. */
@JCStressTest
@Outcome(id = "1, 1", expect = ACCEPTABLE, desc = "Both writes were seen")
@State
public class RendezvousOrdersBothWays {
    private final Channel<int[]> channel = Channel.rendezvous();
    private int beforeReceive;

    @Actor
    public void sender(LL_Result result) {
        int[] message = new int[1];
        message[0] = 1;
        result.r1 = outcome(() -> {
            channel.send(message);
            return beforeReceive;
        });
    }

    @Actor
    public void receiver(LL_Result result) {
        beforeReceive = 1;
        // An event queues a branch where the plain send takes a slot, so both ways of meeting are tried.
        result.r2 = outcome(channel.receiveEvent().wrap(message -> message[0])::sync);
    }
}
