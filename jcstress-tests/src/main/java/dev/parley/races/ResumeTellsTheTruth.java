package dev.parley.races;

import static dev.parley.races.Races.await;
import static dev.parley.races.Races.outcome;
import static dev.parley.races.Races.stagger;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.handler.Resume;
import dev.parley.handler.Suspension;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** A resume that races a handler's cleanup returns true exactly if the waiter gets its value. */
@JCStressTest
@Outcome(id = "true, 1", expect = ACCEPTABLE, desc = "The resume won")
@Outcome(id = "false, CancellationException", expect = ACCEPTABLE, desc = "The cleanup won")
@State
public class ResumeTellsTheTruth {
    private Resume<Integer> resume;
    private volatile boolean parked;

    @Actor
    public void resumer(LL_Result result) {
        await(() -> parked);
        result.r1 = resume.resume(1);
    }

    @Actor
    public void waiter(LL_Result result) {
        try (Installed installed = Host.install((waiting, cleanup) -> {
            parked = true;
            stagger();
            cleanup.run();
            await(waiting::ready);
        })) {
            result.r2 = outcome(() -> Suspension.<Integer>suspend("race", (given, context) -> {
                resume = given;
                return () -> true;
            }));
        }
    }
}
