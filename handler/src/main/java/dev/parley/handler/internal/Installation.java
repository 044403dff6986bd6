package dev.parley.handler.internal;

import dev.parley.handler.Environment;
import dev.parley.handler.host.Coroutine;
import dev.parley.handler.host.Handler;
import dev.parley.handler.host.Installed;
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
public final class Installation implements Installed {
    private final Handler handler;
    private final String refusal;
    private final ThreadRecord owner;
    private final @Nullable Installation outer;
    private final Environment environment;
    private final Family family;
    private final boolean driver;
    private final long firstTurn;

    /**
     * The last host turn in which this driver ran a task, or else its first. Guarded by control, which its family
     * passes round.
     */
    private long served;

    /** In order of arrival, so that closing is deterministic. Guarded by the monitor. */
    private final Set<Park> parks = new LinkedHashSet<>();

    /** The coroutines that closing has told to unwind. Guarded by the monitor. */
    private final Set<Coroutine> unwinding = new LinkedHashSet<>();

    /** Set once, under the monitor. */
    private volatile boolean ended;

    /** True while a close is under way, and after a clean one. Guarded by the monitor. */
    private boolean closed;

    private Installation(Handler handler, String refusal, ThreadRecord owner, boolean driver) {
        this.handler = handler;
        this.refusal = refusal;
        this.owner = owner;
        this.family = owner.family();
        this.driver = driver;
        this.firstTurn = family.turn();
        this.served = firstTurn;
        this.outer = owner.installation();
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

    /** Finds the first installation, from this one outwards, that has not ended. */
    public static @Nullable Installation live(@Nullable Installation innermost) {
        Installation installation = innermost;
        while (installation != null && installation.ended) {
            installation = installation.outer;
        }
        return installation;
    }

    @Override
    public Handler handler() {
        return handler;
    }

    @Override
    public void close() {
        Installation innermost = owner.installation();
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
                    .map(park -> park.record().coroutine())
                    .filter(coroutine -> coroutine != null && coroutine.thread() != Thread.currentThread())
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
            unwinding.removeIf(Coroutine::done);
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
        return new IllegalStateException("Closing the installation left " + unwinding + " not unwound"
                + (waits.isEmpty() ? "" : ", in " + waits) + ". Resume or close each in Handler.shutdown().");
    }

    /** Makes the record of a coroutine that belongs under this installation, whichever thread asks. */
    public ThreadRecord child(Thread thread, Coroutine coroutine) {
        return ThreadRecord.child(thread, coroutine, this, family);
    }

    /** Finds the first installation, from this one outwards, that is not a driver's. */
    static @Nullable Installation hostBeneath(@Nullable Installation innermost) {
        Installation installation = live(innermost);
        while (installation != null && installation.driver) {
            installation = live(installation.outer);
        }
        return installation;
    }

    /** Notes that this driver, and so each driver around it, has run a task in this host turn. */
    void serve() {
        for (Installation each = this; each != null && each.driver; each = each.outer) {
            each.served = family.turn();
        }
    }

    /** Gives the last host turn in which any of the drivers that this one's owner has nested ran a task. */
    long served() {
        Installation outermost = this;
        while (outermost.outer != null && outermost.outer.driver && outermost.outer.owner == owner) {
            outermost = outermost.outer;
        }
        return outermost.served;
    }

    boolean hasPolled() {
        return family.turn() != firstTurn;
    }

    Environment environment() {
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
