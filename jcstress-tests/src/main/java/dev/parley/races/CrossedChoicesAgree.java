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

/** Two choices that could meet on either of two channels meet on exactly one. */
@JCStressTest
@Outcome(id = "sent, 1", expect = ACCEPTABLE, desc = "They met on the first channel")
@Outcome(id = "2, sent", expect = ACCEPTABLE, desc = "They met on the second")
@State
public class CrossedChoicesAgree {
    private final StartLine start = new StartLine();
    private final Channel<Integer> first = Channel.rendezvous();
    private final Channel<Integer> second = Channel.rendezvous();
    private final Event<Object> leftChoice = Event.choose(first.sendEvent(1).as("sent"), second.receiveEvent());
    private final Event<Object> rightChoice = Event.choose(second.sendEvent(2).as("sent"), first.receiveEvent());
    private CompletableFuture<Object> left;
    private CompletableFuture<Object> right;

    @Actor
    public void left() {
        start.cross();
        left = leftChoice.syncAsync();
    }

    @Actor
    public void right() {
        start.cross();
        right = rightChoice.syncAsync();
    }

    @Arbiter
    public void check(LL_Result result) {
        result.r1 = outcome(left);
        result.r2 = outcome(right);
    }
}
