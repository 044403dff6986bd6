package dev.parley.races;

import static dev.parley.races.Races.outcome;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.events.sync.EventSemaphore;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** A permit that is released as its waiter gives up goes to the waiter or stays free, never both or neither. */
@JCStressTest
@Outcome(id = "false, acquired, 0", expect = ACCEPTABLE, desc = "The release won")
@Outcome(id = "true, withdrawn, 1", expect = ACCEPTABLE, desc = "The withdrawal won")
@State
public class SemaphoreKeepsItsPermit {
    private final EventSemaphore semaphore = new EventSemaphore(0);
    private final CompletableFuture<String> acquired =
            semaphore.acquireEvent().as("acquired").syncAsync();

    @Actor
    public void releaser() {
        semaphore.release();
    }

    @Actor
    public void canceller(LLL_Result result) {
        result.r1 = acquired.cancel(false);
    }

    @Arbiter
    public void check(LLL_Result result) {
        result.r2 = outcome(acquired);
        result.r3 = semaphore.availablePermits();
    }
}
