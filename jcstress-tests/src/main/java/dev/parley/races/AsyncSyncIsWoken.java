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
import org.openjdk.jcstress.infra.results.L_Result;

/** An async sync that is committed just as it settles down to wait still completes. */
@JCStressTest
@Outcome(id = "1", expect = ACCEPTABLE, desc = "It has the value")
@State
public class AsyncSyncIsWoken {
    private final StartLine start = new StartLine();
    private final Channel<Integer> channel = Channel.buffered(1);
    private CompletableFuture<Integer> received;

    @Actor
    public void sender() {
        start.cross();
        channel.trySend(1);
    }

    @Actor
    public void receiver() {
        start.cross();
        received = channel.receiveEvent().syncAsync();
    }

    @Arbiter
    public void check(L_Result result) {
        result.r1 = outcome(received);
    }
}
