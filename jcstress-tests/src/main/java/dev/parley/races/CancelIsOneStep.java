package dev.parley.races;

import static dev.parley.races.Races.outcome;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.events.Channel;
import dev.parley.events.Unit;
import dev.parley.handler.internal.wait.Cancellation;
import dev.parley.handler.internal.wait.ThreadRecord;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** A receive that is just beginning, spinning or going to sleep takes nothing that is sent after its cancel. */
@JCStressTest
@Outcome(id = "InterruptedException, false", expect = ACCEPTABLE, desc = "The two did not meet")
@State
public class CancelIsOneStep {
    private final StartLine start = new StartLine();
    private final Channel<Object> channel = Channel.rendezvous();

    /** Written before the start line. */
    private ThreadRecord record;

    private volatile boolean over;

    @Actor
    public void task(LL_Result result) {
        // A cancellation lasts, so each round needs a new record.
        record = ThreadRecord.ofCoroutine(
                        Thread.currentThread(),
                        this,
                        null,
                        ThreadRecord.current().sourceGroup())
                .bind();
        record.cancelState().runs(record.cancelState());
        start.cross();
        result.r1 = outcome(channel::receive);
        Races.await(() -> over);
        Thread.interrupted();
    }

    @Actor
    public void canceller(LL_Result result) {
        start.cross();
        Races.stagger();
        Cancellation.cancel(record.cancelState());
        result.r2 = channel.trySend(Unit.UNIT);
        over = true;
    }
}
