package dev.parley.races;

import static dev.parley.races.Races.outcome;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.events.sync.IVar;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A choice that prefers data to the end takes a message that was sent before the end was announced. */
@JCStressTest
@Outcome(id = "last", expect = ACCEPTABLE, desc = "It took the message")
@State
public class PriorityKeepsTheLastMessage {
    private final Channel<String> data = Channel.buffered(1);
    private final IVar<String> done = new IVar<>();
    private final Event<String> next = Event.prioritize(data.receiveEvent(), done.readEvent());

    @Actor
    public void producer() {
        data.trySend("last");
        done.put("done");
    }

    @Actor
    public void consumer(L_Result result) {
        result.r1 = outcome(next::sync);
    }
}
