package dev.parley.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.events.Channel;
import dev.parley.events.sync.EventSet;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** Two polls of an event set whose member holds two values get one each, though only one thread offers it at a time. */
@JCStressTest
@Outcome(id = "1, 2", expect = ACCEPTABLE, desc = "The left poll came first")
@Outcome(id = "2, 1", expect = ACCEPTABLE, desc = "The right poll came first")
@State
public class SetPollIsExact {
    private final Channel<Integer> channel = Channel.buffered(2);
    private final EventSet<Integer> set = new EventSet<>();

    public SetPollIsExact() {
        channel.trySend(1);
        channel.trySend(2);
        set.add(channel.receiveEvent());
    }

    @Actor
    public void left(LL_Result result) {
        result.r1 = set.event().poll().getOrNull();
    }

    @Actor
    public void right(LL_Result result) {
        result.r2 = set.event().poll().getOrNull();
    }
}
