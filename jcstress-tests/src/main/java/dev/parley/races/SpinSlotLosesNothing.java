package dev.parley.races;

import static dev.parley.races.Races.outcome;
import static dev.parley.races.Races.stagger;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.events.Channel;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** A receive that stops spinning just as a send arrives has the value if, and only if, the send succeeded. */
@JCStressTest
@Outcome(id = "true, 1", expect = ACCEPTABLE, desc = "The send came in time")
@Outcome(id = "false, timed out", expect = ACCEPTABLE, desc = "The send came too early or too late")
@State
public class SpinSlotLosesNothing {
    /** So many random moments come to somewhat more than a platform thread's spin. */
    private static final int MOST_MOMENTS = 24;

    private final StartLine start = new StartLine();
    private final Channel<Object> channel = Channel.rendezvous();

    @Actor
    public void sender(LL_Result result) {
        start.cross();
        for (int left = ThreadLocalRandom.current().nextInt(MOST_MOMENTS); left >= 0; left--) {
            stagger();
        }
        result.r1 = channel.trySend(1);
    }

    @Actor
    public void receiver(LL_Result result) {
        start.cross();
        result.r2 =
                outcome(() -> channel.receiveEvent().sync(Duration.ofNanos(1)).getOrElse("timed out"));
    }
}
