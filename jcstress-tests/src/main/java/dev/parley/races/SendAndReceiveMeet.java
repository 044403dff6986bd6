package dev.parley.races;

import static dev.parley.races.Races.outcome;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.events.Channel;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** A blocking send and a blocking receive find each other, whichever comes first, and both return. */
@JCStressTest
@Outcome(id = "sent, 1", expect = ACCEPTABLE, desc = "They met")
@State
public class SendAndReceiveMeet {
    private final Channel<Integer> channel = Channel.rendezvous();

    @Actor
    public void sender(LL_Result result) {
        result.r1 = outcome(() -> {
            channel.send(1);
            return "sent";
        });
    }

    @Actor
    public void receiver(LL_Result result) {
        result.r2 = outcome(channel::receive);
    }
}
