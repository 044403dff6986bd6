package dev.parley.races;

import static dev.parley.races.Races.outcome;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.events.Channel;
import dev.parley.events.sync.EventSet;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A sync that arrives at an event set as a member's channel is sent to gets the value. */
@JCStressTest
@Outcome(id = "1", expect = ACCEPTABLE, desc = "It has the value")
@State
public class SetMissesNoSend {
    private final Channel<Integer> channel = Channel.buffered(1);
    private final EventSet<Integer> set = new EventSet<>();
    private CompletableFuture<Integer> received;

    public SetMissesNoSend() {
        set.add(channel.receiveEvent());
        // An earlier sync leaves the member's offer standing on the channel.
        set.event().poll();
    }

    @Actor
    public void sender() {
        channel.trySend(1);
    }

    @Actor
    public void receiver() {
        received = set.event().syncAsync();
    }

    @Arbiter
    public void check(L_Result result) {
        result.r1 = outcome(received);
    }
}
