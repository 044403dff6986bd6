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
import org.openjdk.jcstress.infra.results.L_Result;

/** A task that is cancelled just as it earns the quick way into channels is stopped all the same. */
@JCStressTest
@Outcome(id = "InterruptedException", expect = ACCEPTABLE, desc = "Its next send threw")
@State
public class CancellationIsNotOverlooked {
    private final StartLine start = new StartLine();
    private final Channel<Object> channel = Channel.buffered(1);

    /** Written before the start line. */
    private ThreadRecord record;

    private volatile boolean cancelled;

    @Actor
    public void canceller() {
        start.cross();
        Cancellation.cancel(record.cancelState());
        cancelled = true;
    }

    @Actor
    public void task(L_Result result) {
        // A cancellation lasts, so each round needs a new record.
        record = ThreadRecord.ofCoroutine(
                        Thread.currentThread(),
                        this,
                        null,
                        ThreadRecord.current().sourceGroup())
                .bind();
        start.cross();
        while (!cancelled) {
            channel.tryReceive();
        }
        Thread.interrupted();
        result.r1 = outcome(() -> {
            channel.send(Unit.UNIT);
            return "sent";
        });
    }
}
