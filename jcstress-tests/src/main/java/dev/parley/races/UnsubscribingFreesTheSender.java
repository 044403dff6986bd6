package dev.parley.races;

import static dev.parley.races.Races.outcome;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.events.Event;
import dev.parley.events.sync.Broadcast;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A send that arrives as the one full subscription closes does not stay waiting for it. */
@JCStressTest
@Outcome(id = "sent", expect = ACCEPTABLE, desc = "The send went ahead")
@State
public class UnsubscribingFreesTheSender {
    private final StartLine start = new StartLine();
    private final Broadcast<Integer> broadcast = new Broadcast<>(1);
    private final Broadcast.Subscription<Integer> full = broadcast.subscribe();
    private final Event<String> send = broadcast.sendEvent(2).as("sent");
    private CompletableFuture<String> sent;

    public UnsubscribingFreesTheSender() {
        broadcast.trySend(1);
    }

    @Actor
    public void sender() {
        start.cross();
        sent = send.syncAsync();
    }

    @Actor
    public void subscriber() {
        start.cross();
        full.close();
    }

    @Arbiter
    public void check(L_Result result) {
        result.r1 = outcome(sent);
    }
}
