package dev.parley.races;

import static dev.parley.races.Races.outcome;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.parley.events.Channel;
import dev.parley.events.sync.EventSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** A member that is removed as it is sent to either delivers the value or runs its abort action, never both. */
@JCStressTest
@Outcome(id = "true, 1, 0", expect = ACCEPTABLE, desc = "The commit won")
@Outcome(id = "false, waiting, 1", expect = ACCEPTABLE, desc = "The removal won")
@State
public class SetMemberWinsOrAborts {
    private final Channel<Integer> channel = Channel.rendezvous();
    private final AtomicInteger aborts = new AtomicInteger();
    private final EventSet<Integer> set = new EventSet<>();
    private final EventSet.Handle member = set.add(channel.receiveEvent().onAbort(aborts::incrementAndGet));
    private final CompletableFuture<Integer> received = set.event().syncAsync();

    @Actor
    public void sender(LLL_Result result) {
        result.r1 = channel.trySend(1);
    }

    @Actor
    public void remover() {
        member.remove();
    }

    @Arbiter
    public void check(LLL_Result result) {
        result.r2 = outcome(received);
        result.r3 = aborts.get();
    }
}
