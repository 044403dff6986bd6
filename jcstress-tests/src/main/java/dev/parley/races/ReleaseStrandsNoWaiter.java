package dev.parley.races;

import static dev.parley.races.Races.outcome;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.limit.Limiter;
import dev.parley.limit.Permit;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** A place that is left just as a newcomer asks reaches the newcomer. */
@JCStressTest
@Outcome(id = "admitted, true", expect = ACCEPTABLE, desc = "The newcomer has the only place")
@State
public class ReleaseStrandsNoWaiter {
    private final StartLine start = new StartLine();
    private final Limiter limiter = Limiter.of(1);
    private final Permit held = limiter.acquireAsync().join();
    private CompletableFuture<Permit> newcomer = new CompletableFuture<>();

    @Actor
    public void holder() {
        start.cross();
        held.close();
    }

    @Actor
    public void newcomer() {
        start.cross();
        newcomer = limiter.acquireEvent().syncAsync();
    }

    @Arbiter
    public void check(LL_Result result) {
        result.r1 = outcome(newcomer.thenApply(permit -> "admitted"));
        result.r2 = limiter.tryAcquire().isEmpty();
        newcomer.thenAccept(Permit::close);
    }
}
