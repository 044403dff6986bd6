package dev.parley.races;

import static dev.parley.races.Races.outcome;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.events.Channel;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** Cancelling an async sync's future succeeds only if the sync has taken nothing. */
@JCStressTest
@Outcome(id = "true, false, 1", expect = ACCEPTABLE, desc = "The commit won")
@Outcome(id = "false, true, withdrawn", expect = ACCEPTABLE, desc = "The withdrawal won")
@State
public class WithdrawalLosesNothing {
    private final StartLine start = new StartLine();
    private final Channel<Integer> channel = Channel.rendezvous();
    private final CompletableFuture<Integer> received = channel.receiveEvent().syncAsync();

    @Actor
    public void sender(LLL_Result result) {
        start.cross();
        result.r1 = channel.trySend(1);
    }

    @Actor
    public void canceller(LLL_Result result) {
        start.cross();
        result.r2 = received.cancel(false);
    }

    @Arbiter
    public void check(LLL_Result result) {
        result.r3 = outcome(received);
    }
}
