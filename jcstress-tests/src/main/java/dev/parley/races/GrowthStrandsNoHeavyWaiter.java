package dev.parley.races;

import static dev.parley.races.Races.stagger;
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

/** A limit that grows just as a weight asks lets that in whole, and no further. */
@JCStressTest
@Outcome(id = "3, true", expect = ACCEPTABLE, desc = "The weight has both new places")
@State
public class GrowthStrandsNoHeavyWaiter {
    private final StartLine start = new StartLine();
    private final Limiter limiter = Limiter.of(2);
    private final Permit held = limiter.acquireAsync().join();
    private CompletableFuture<Permit> heavy = new CompletableFuture<>();

    @Actor
    public void resizer() {
        start.cross();
        stagger();
        limiter.resize(3);
    }

    @Actor
    public void asker() {
        start.cross();
        heavy = limiter.key("heavy").weight(2).acquireEvent().syncAsync();
    }

    @Arbiter
    public void check(LL_Result result) {
        // The places are set aside at once, though a worker may have yet to tell the waiter.
        result.r1 = limiter.stats().active();
        result.r2 = limiter.tryAcquire().isEmpty();
        heavy.thenAccept(Permit::close);
        held.close();
    }
}
