package dev.parley.races;

import static dev.parley.races.Races.outcome;
import static dev.parley.races.Races.stagger;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.limit.Limiter;
import dev.parley.limit.Permit;
import io.vavr.control.Option;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** The last place goes to a caller who walks in or to one who asks, and not to both. */
@JCStressTest
@Outcome(id = "true, waiting", expect = ACCEPTABLE, desc = "The walk-in won")
@Outcome(id = "false, admitted", expect = ACCEPTABLE, desc = "The request won")
@State
public class LimiterAdmitsOnlyOne {
    private final StartLine start = new StartLine();
    private final Limiter limiter = Limiter.of(1);
    private CompletableFuture<Permit> asked;
    private Option<Permit> walkedIn;

    @Actor
    public void walker(LL_Result result) {
        start.cross();
        stagger();
        walkedIn = limiter.tryAcquire();
        result.r1 = walkedIn.isDefined();
    }

    @Actor
    public void asker() {
        start.cross();
        asked = limiter.acquireEvent().syncAsync();
    }

    @Arbiter
    public void check(LL_Result result) {
        result.r2 = outcome(asked.thenApply(permit -> "admitted"));
        asked.thenAccept(Permit::close);
        walkedIn.forEach(Permit::close);
    }
}
