package dev.parley.races;

import static dev.parley.races.Races.outcome;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.events.Channel;
import dev.parley.events.Event;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** A choice that hears of a close on one channel has taken nothing from the other. */
@JCStressTest
@Outcome(id = "true, 1", expect = ACCEPTABLE, desc = "The commit won")
@Outcome(id = "false, ChannelClosedException", expect = ACCEPTABLE, desc = "The close won")
@State
public class CloseLosesNothing {
    private final Channel<Integer> data = Channel.rendezvous();
    private final Channel<Integer> closing = Channel.rendezvous();
    private final CompletableFuture<Object> received =
            Event.<Object>choose(data.receiveEvent(), closing.receiveEvent()).syncAsync();

    @Actor
    public void sender(LL_Result result) {
        result.r1 = data.trySend(1);
    }

    @Actor
    public void closer() {
        closing.close();
    }

    @Arbiter
    public void check(LL_Result result) {
        result.r2 = outcome(received);
    }
}
