package dev.parley.races;

import static dev.parley.races.Races.await;
import static dev.parley.races.Races.outcome;
import static dev.parley.races.Races.stagger;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.events.Channel;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A wait that begins as its installation closes is cancelled, or goes to the handler outside. */
@JCStressTest
@Outcome(id = "CancellationException", expect = ACCEPTABLE, desc = "The wait came first")
@Outcome(id = "CannotSuspendException", expect = ACCEPTABLE, desc = "The close came first")
@State
public class HostCloseStrandsNobody {
    private final Channel<Integer> channel = Channel.rendezvous();
    private volatile Installed installed;
    private volatile boolean closed;

    /** A park that outlasts the close returns unsettled, which makes the receive throw something else. */
    @Actor
    public void receiver(L_Result result) {
        try (Installed outer = Host.forbidParking("the inner installation has ended")) {
            installed = Host.install((waiting, cleanup) -> await(() -> closed));
            stagger();
            result.r1 = outcome(channel::receive);
            await(() -> closed);
        }
    }

    @Actor
    public void closer() {
        await(() -> installed != null);
        installed.close();
        closed = true;
    }
}
