package dev.parley.races;

import static dev.parley.races.Races.outcome;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.events.sync.IVar;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A read that arrives as the variable is set gets the value. */
@JCStressTest
@Outcome(id = "1", expect = ACCEPTABLE, desc = "It has the value")
@State
public class IVarStrandsNoReader {
    private final StartLine start = new StartLine();
    private final IVar<Integer> variable = new IVar<>();
    private CompletableFuture<Integer> read;

    @Actor
    public void writer() {
        start.cross();
        variable.put(1);
    }

    @Actor
    public void reader() {
        start.cross();
        read = variable.readEvent().syncAsync();
    }

    @Arbiter
    public void check(L_Result result) {
        result.r1 = outcome(read);
    }
}
