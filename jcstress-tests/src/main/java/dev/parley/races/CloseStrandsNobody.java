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
import org.openjdk.jcstress.infra.results.L_Result;

/** A receive that arrives as its channel closes does not stay waiting. */
@JCStressTest
@Outcome(id = "closed", expect = ACCEPTABLE, desc = "It heard of the close")
@State
public class CloseStrandsNobody {
    private final Channel<Integer> channel = Channel.rendezvous();
    private final Event<String> receive =
            channel.receiveOrClosedEvent().wrap(value -> value.isEmpty() ? "closed" : "a value");
    private CompletableFuture<String> received;

    @Actor
    public void receiver() {
        received = receive.syncAsync();
    }

    @Actor
    public void closer() {
        channel.close();
    }

    @Arbiter
    public void check(L_Result result) {
        result.r1 = outcome(received);
    }
}
