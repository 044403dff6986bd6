package dev.parley.races;

import static dev.parley.races.Races.outcome;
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
import org.openjdk.jcstress.infra.results.LLL_Result;

/** A waiter that an urgent one pushes out of a full queue, as a place comes free, is let in or refused, not both. */
@JCStressTest
@Outcome(id = "admitted, waiting, 1", expect = ACCEPTABLE, desc = "The place came first")
@Outcome(id = "LimitExceededException, admitted, 1", expect = ACCEPTABLE, desc = "The urgent one came first")
@State
public class DroppedWaiterTakesNoPlace {
    private final StartLine start = new StartLine();
    private final Limiter limiter = Limiter.builder(1).maxWaiting(1).build();
    private final Permit held = limiter.acquireAsync().join();
    private final CompletableFuture<Permit> plain = limiter.key("plain").acquireAsync();
    private CompletableFuture<Permit> urgent = new CompletableFuture<>();

    @Actor
    public void holder() {
        start.cross();
        stagger();
        held.close();
    }

    @Actor
    public void newcomer() {
        start.cross();
        urgent = limiter.key("urgent").priority(1).acquireEvent().syncAsync();
    }

    @Arbiter
    public void check(LLL_Result result) {
        result.r1 = outcome(plain.thenApply(permit -> "admitted"));
        result.r2 = outcome(urgent.thenApply(permit -> "admitted"));
        result.r3 = limiter.stats().active();
        plain.thenAccept(Permit::close);
        urgent.thenAccept(Permit::close);
    }
}
