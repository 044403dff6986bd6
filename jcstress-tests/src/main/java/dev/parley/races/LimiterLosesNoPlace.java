package dev.parley.races;

import static dev.parley.races.Races.outcome;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.events.Event;
import dev.parley.limit.Limiter;
import dev.parley.limit.Permit;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** A place that is granted as its waiter gives up goes to the waiter or stays free, never both or neither. */
@JCStressTest
@Outcome(id = "false, admitted, waiting", expect = ACCEPTABLE, desc = "The grant won")
@Outcome(id = "true, withdrawn, admitted", expect = ACCEPTABLE, desc = "The withdrawal won")
@State
public class LimiterLosesNoPlace {
    private final StartLine start = new StartLine();
    private final Limiter limiter = Limiter.of(1);
    private final Queue<Permit> granted = new ConcurrentLinkedQueue<>();
    private final Event<String> enter =
            limiter.acquireEvent().onCommit(granted::add).as("admitted");
    private final Permit held = limiter.acquireEvent().syncAsync().join();
    private final CompletableFuture<String> waiter = enter.syncAsync();

    @Actor
    public void holder() {
        start.cross();
        held.close();
    }

    @Actor
    public void canceller(LLL_Result result) {
        start.cross();
        result.r1 = waiter.cancel(false);
    }

    @Arbiter
    public void check(LLL_Result result) {
        result.r2 = outcome(waiter);
        CompletableFuture<String> later = enter.syncAsync();
        result.r3 = outcome(later);
        later.cancel(false);
        granted.forEach(Permit::close);
    }
}
