package dev.parley.races;

import static dev.parley.races.Races.await;
import static dev.parley.races.Races.outcome;
import static dev.parley.races.Races.stagger;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.handler.Resume;
import dev.parley.handler.Suspension;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** A wake-up that is registered as the wait is resumed runs exactly once. */
@JCStressTest
@Outcome(id = "1, 1", expect = ACCEPTABLE, desc = "One value, one wake-up")
@State
public class OnResumeFiresOnce {
    private final AtomicInteger wakes = new AtomicInteger();
    private Resume<Integer> resume;
    private volatile boolean parked;

    @Actor
    public void waiter(LL_Result result) {
        try (Installed installed = Host.install((waiting, cleanup) -> {
            parked = true;
            stagger();
            waiting.onResume(wakes::incrementAndGet);
            await(waiting::ready);
        })) {
            result.r1 = outcome(() -> Suspension.<Integer>suspend("race", (given, context) -> {
                resume = given;
                return () -> true;
            }));
        }
    }

    @Actor
    public void resumer() {
        await(() -> parked);
        resume.resume(1);
    }

    @Arbiter
    public void check(LL_Result result) {
        result.r2 = wakes.get();
    }
}
