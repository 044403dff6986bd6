package dev.parley.races;

import static dev.parley.races.Races.await;
import static dev.parley.races.Races.outcome;
import static dev.parley.races.Races.stagger;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.limit.Limiter;
import dev.parley.limit.OverLimit;
import dev.parley.limit.Permit;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** An eviction that races the close of its victim's permit leaves no interrupt behind. */
@JCStressTest
@Outcome(id = "true, false, admitted", expect = ACCEPTABLE, desc = "The eviction came first")
@Outcome(id = "false, false, admitted", expect = ACCEPTABLE, desc = "The close came first")
@State
public class EvictionStaysInsideThePermit {
    private final StartLine start = new StartLine();
    private final Limiter limiter = Limiter.of(1, OverLimit.KILL_OLD);
    private volatile CompletableFuture<String> newcomer;

    @Actor
    public void holder(LLL_Result result) {
        Permit permit = limiter.tryAcquire().get();
        start.cross();
        // The newcomer has further to go, so the holder dawdles, at most until it hears of its eviction.
        for (int left = ThreadLocalRandom.current().nextInt(16); left > 0 && !permit.isEvicted(); left--) {
            stagger();
        }
        permit.close();
        await(() -> newcomer != null);
        result.r1 = permit.isEvicted();
        result.r2 = Thread.interrupted();
    }

    @Actor
    public void newcomer() {
        start.cross();
        newcomer = limiter.acquireEvent().as("admitted").syncAsync();
    }

    @Arbiter
    public void check(LLL_Result result) {
        result.r3 = outcome(newcomer);
    }
}
