package dev.parley.handler.internal.install;

import dev.parley.handler.Environment;
import dev.parley.handler.host.Handler;
import dev.parley.handler.host.Installed;
import dev.parley.handler.internal.wait.Checks;
import dev.parley.handler.internal.wait.Failures;
import dev.parley.handler.internal.wait.HostLink;
import dev.parley.handler.internal.wait.SourceGroup;
import dev.parley.handler.internal.wait.ThreadRecord;
import dev.parley.handler.internal.wait.Wait;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One link in a thread's chain of handlers, and the parks that it has accepted.
 *
 * <p>Invariants: a park is accepted only before the installation ends, both under the monitor, so closing sees every
 * one. The chain is immutable; an installation that has ended is stepped over. No user code runs under the monitor.
 */
public final class Installation implements Installed, HostLink {
    private final Handler handler;
    private final String refusal;
    private final ThreadRecord owner;
    private final @Nullable Installation outer;
    private final Environment environment;
    private final SourceGroup sourceGroup;
    private final boolean driver;
    private final long firstPoll;

    /**
     * The last poll after which this driver ran a task, or else its first. Guarded by control, which its thread
     * passes round.
     */
    private long served;

    /** In order of arrival, so that closing is deterministic. Guarded by the monitor. */
    private final Set<Park> parks = new LinkedHashSet<>();

    /** The coroutines that closing has told to unwind. Guarded by the monitor. */
    private final Set<ThreadRecord> unwinding = new LinkedHashSet<>();

    /** Set once, under the monitor. */
    private volatile boolean ended;

    /** True while a close is under way, and after a clean one. Guarded by the monitor. */
    private boolean closed;

    private Installation(Handler handler, String refusal, ThreadRecord owner, boolean driver) {
        this.handler = handler;
        this.refusal = refusal;
        this.owner = owner;
        this.sourceGroup = owner.sourceGroup();
        this.driver = driver;
        this.firstPoll = sourceGroup.polls();
        this.served = firstPoll;
        this.outer = of(owner);
        this.environment = Checks.notNull(handler.environment(owner.environment()), "install", "handler's environment");
    }

    /** Installs a handler for the calling thread; {@code refusal} says why it might not park. */
    public static Installation open(Handler handler, String refusal) {
        return open(handler, refusal, false);
    }

    /** Does the same for a host or for a driver, which stands in front of one. */
    public static Installation open(Handler handler, String refusal, boolean driver) {
        Installation installation = new Installation(handler, refusal, ThreadRecord.current(), driver);
        installation.owner.enter(installation);
        return installation;
    }

    /** Gives a thread's innermost installation that has not ended, if any. */
    public static @Nullable Installation of(ThreadRecord record) {
        return (Installation) record.host();
    }

    /** Finds the first installation, from this one outwards, that has not ended. */
    public static @Nullable Installation firstLive(@Nullable Installation innermost) {
        Installation installation = innermost;
        while (installation != null && installation.ended) {
            installation = installation.outer;
        }
        return installation;
    }

    @Override
    public @Nullable HostLink live() {
        return firstLive(this);
    }

    @Override
    public boolean canPark() {
        return handler.canPark();
    }

    @Override
    public void park(ThreadRecord caller, Wait wait, boolean interruptible, long nanos) {
        new Park(caller, this, wait).await(interruptible, nanos);
    }

    @Override
    public Handler handler() {
        return handler;
    }

    @Override
    public void close() {
        Installation innermost = of(owner);
        if (!ended && innermost != this && innermost != null) {
            throw new IllegalStateException("Cannot close the installation of " + handler + ": that of "
                    + innermost.handler + " is still open inside it. Close installations innermost first.");
        }
        List<Park> accepted;
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            owner.pin(ended ? 0 : -1);
            ended = true;
            accepted = new ArrayList<>(parks);
            accepted.stream()
                    .map(Park::record)
                    .filter(record -> record.coroutine() != null && record.thread() != Thread.currentThread())
                    .forEach(unwinding::add);
        }
        if (owner.thread() == Thread.currentThread()) {
            owner.dropEnded();
        }
        accepted.forEach(Park::revoke);
        shutDown();
    }

    private void shutDown() {
        Throwable failure = null;
        try {
            handler.shutdown();
        } catch (Throwable thrown) {
            failure = thrown;
        }
        synchronized (this) {
            unwinding.removeIf(ThreadRecord::isFinished);
            if (!unwinding.isEmpty()) {
                failure = Failures.combine(failure, notUnwound());
            }
            closed = failure == null;
        }
        if (failure != null) {
            throw Failures.unchecked(failure);
        }
    }

    private IllegalStateException notUnwound() {
        String waits = parks.stream().map(Park::operation).collect(Collectors.joining(", "));
        return new IllegalStateException("Closing the installation left "
                + unwinding.stream().map(ThreadRecord::coroutine).toList() + " not unwound"
                + (waits.isEmpty() ? "" : ", in " + waits) + ". Resume or close each in Handler.shutdown().");
    }

    /** Makes the record of a coroutine that belongs under this installation, whichever thread asks. */
    public ThreadRecord child(Thread thread, Object coroutine) {
        return ThreadRecord.ofCoroutine(thread, coroutine, this, sourceGroup);
    }

    /** Finds the first installation, from this one outwards, that is not a driver's. */
    public static @Nullable Installation hostBeneath(@Nullable Installation innermost) {
        Installation installation = firstLive(innermost);
        while (installation != null && installation.driver) {
            installation = firstLive(installation.outer);
        }
        return installation;
    }

    /** Notes that this driver, and so each driver around it, has run a task since the last poll. */
    void serve() {
        for (Installation each = this; each != null && each.driver; each = each.outer) {
            each.served = sourceGroup.polls();
        }
    }

    /** Gives the last poll after which any of the drivers that this one's owner has nested ran a task. */
    long served() {
        Installation outermost = this;
        while (outermost.outer != null && outermost.outer.driver && outermost.outer.owner == owner) {
            outermost = outermost.outer;
        }
        return outermost.served;
    }

    boolean hasPolled() {
        return sourceGroup.polls() != firstPoll;
    }

    @Override
    public Environment environment() {
        return environment;
    }

    String refusal() {
        return refusal;
    }

    synchronized boolean accept(Park park) {
        return !ended && parks.add(park);
    }

    synchronized void release(Park park) {
        parks.remove(park);
    }
}
