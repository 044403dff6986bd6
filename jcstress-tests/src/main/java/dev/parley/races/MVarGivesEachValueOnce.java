package dev.parley.races;

import static dev.parley.races.Races.outcome;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.events.sync.MVar;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** Two takes from a full box, with a put waiting behind it, get one value each. */
@JCStressTest
@Outcome(id = "1, 2, put", expect = ACCEPTABLE, desc = "The left take came first")
@Outcome(id = "2, 1, put", expect = ACCEPTABLE, desc = "The right take came first")
@State
public class MVarGivesEachValueOnce {
    private final StartLine start = new StartLine();
    private final MVar<Integer> box = MVar.of(1);
    private final CompletableFuture<String> put = box.putEvent(2).as("put").syncAsync();

    @Actor
    public void left(LLL_Result result) {
        start.cross();
        result.r1 = box.tryTake().getOrNull();
    }

    @Actor
    public void right(LLL_Result result) {
        start.cross();
        result.r2 = box.tryTake().getOrNull();
    }

    @Arbiter
    public void check(LLL_Result result) {
        result.r3 = outcome(put);
    }
}
