package dev.parley.races;

import static dev.parley.races.Races.outcome;
import static dev.parley.races.Races.stagger;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.events.Offer;
import dev.parley.events.Primitive;
import java.time.Duration;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** A receive that times out has taken nothing, and one that has taken a value returns it. */
@JCStressTest
@Outcome(id = "true, 1", expect = ACCEPTABLE, desc = "The commit won")
@Outcome(id = "false, timed out", expect = ACCEPTABLE, desc = "The timeout won")
@State
public class TimeoutLosesNothing {
    private final StartLine start = new StartLine();
    private final Channel<Object> channel = Channel.rendezvous();

    /** The idle branch takes a moment to offer, during which the receive is waiting. */
    private final Event<Object> choice = Event.prioritize(channel.receiveEvent(), new Dawdling());

    @Actor
    public void sender(LL_Result result) {
        start.cross();
        result.r1 = channel.trySend(1);
    }

    @Actor
    public void receiver(LL_Result result) {
        start.cross();
        result.r2 = outcome(() -> choice.sync(Duration.ZERO).getOrElse("timed out"));
    }

    private static final class Dawdling extends Primitive<Object> {
        @Override
        public void offer(Offer<Object> offer) {
            stagger();
        }

        @Override
        public void withdraw(Offer<Object> offer) {}
    }
}
