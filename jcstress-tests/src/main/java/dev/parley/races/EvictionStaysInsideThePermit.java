package dev.parley.races;

import static dev.parley.races.Races.await;
import static dev.parley.races.Races.stagger;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.limit.Limiter;
import dev.parley.limit.Permit;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** A stop that races the close of its permit leaves no interrupt behind. An eviction is a stop that a worker makes. */
@JCStressTest
@Outcome(id = "true, false", expect = ACCEPTABLE, desc = "The stop came first")
@Outcome(id = "false, false", expect = ACCEPTABLE, desc = "The close came first")
@State
public class EvictionStaysInsideThePermit {
    private final StartLine start = new StartLine();
    private final Permit permit = Limiter.of(1).acquireAsync().join();
    private volatile boolean stopped;

    @Actor
    public void holder(LL_Result result) {
        permit.attach();
        start.cross();
        stagger();
        permit.close();
        await(() -> stopped);
        result.r1 = permit.isStopped();
        result.r2 = Thread.interrupted();
    }

    @Actor
    public void stopper() {
        start.cross();
        permit.stop();
        stopped = true;
    }
}
