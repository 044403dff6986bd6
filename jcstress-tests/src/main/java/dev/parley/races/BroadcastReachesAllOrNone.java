package dev.parley.races;

import static dev.parley.races.Races.outcome;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.events.sync.Broadcast;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** A send that races the close of a broadcast reaches every subscriber, or throws and reaches none. */
@JCStressTest
@Outcome(id = "true, 1, 1", expect = ACCEPTABLE, desc = "The send won")
@Outcome(id = "ChannelClosedException, 0, 0", expect = ACCEPTABLE, desc = "The close won")
@State
public class BroadcastReachesAllOrNone {
    private final StartLine start = new StartLine();
    private final Broadcast<Integer> broadcast = new Broadcast<>(1);
    private final Broadcast.Subscription<Integer> first = broadcast.subscribe();
    private final Broadcast.Subscription<Integer> second = broadcast.subscribe();

    @Actor
    public void sender(LLL_Result result) {
        start.cross();
        result.r1 = outcome(() -> broadcast.trySend(1));
    }

    @Actor
    public void closer() {
        start.cross();
        broadcast.close();
    }

    @Arbiter
    public void check(LLL_Result result) {
        result.r2 = first.size();
        result.r3 = second.size();
    }
}
