package dev.parley.handler.internal;

import dev.parley.handler.Cancel;
import dev.parley.handler.host.Waiting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The activations that one family's drivers may make before their host has had a turn.
 *
 * <p>Invariants: a deferral is stored only while nothing is left, and a refill takes all that are stored, both under
 * the monitor. Each has a timer, so no driver waits for ever on a host that does not poll.
 */
public final class TurnBudget {
    private static final int ACTIVATIONS = 64;

    /** How long a host that has been polling may fail to, before the drivers go on without it. */
    private static final long LAPSE_NANOS = 100_000_000;

    private final AtomicInteger left = new AtomicInteger(ACTIVATIONS);

    /** Guarded by the monitor. */
    private List<Deferral> deferred = new ArrayList<>();

    /** Tells whether the caller's driver may make another activation. */
    public boolean available() {
        return left.get() > 0 || host() == null;
    }

    /** Counts one activation by the caller's driver. */
    public void consume() {
        Installation driver = ThreadRecord.current().installation();
        if (driver != null && host() != null) {
            driver.serve();
            left.updateAndGet(count -> Math.max(0, count - 1));
        }
    }

    /** Gives a wait for the next refill. */
    public Waiting defer() {
        Installation driver = ThreadRecord.current().installation();
        Installation host = host();
        Deferral deferral = new Deferral(driver == null ? 0 : driver.served(), new CompletableFuture<>());
        if (host != null && store(deferral)) {
            Cancel timer = host.environment().schedule(host.hasPolled() ? LAPSE_NANOS : 0, this::refill);
            deferral.onResume(timer::tryCancel);
        } else {
            deferral.turn.complete(true);
        }
        return deferral;
    }

    void refill() {
        if (left.get() == ACTIVATIONS) {
            return;
        }
        List<Deferral> due;
        synchronized (this) {
            left.set(ACTIVATIONS);
            due = deferred;
            deferred = new ArrayList<>();
        }
        due.sort(Comparator.comparingLong(Deferral::served));
        due.forEach(deferral -> deferral.turn.complete(true));
    }

    private synchronized boolean store(Deferral deferral) {
        return left.get() == 0 && deferred.add(deferral);
    }

    private static @Nullable Installation host() {
        return Installation.hostBeneath(ThreadRecord.current().installation());
    }

    private record Deferral(long served, CompletableFuture<Boolean> turn) implements Waiting {
        @Override
        public boolean ready() {
            return turn.isDone();
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // The action reports its own failure.
        public void onResume(Runnable wake) {
            Checks.notNull(wake, "onResume", "wake-up");
            turn.thenRun(() -> Failures.runReporting(wake));
        }

        @Override
        public String operation() {
            return "the next host turn";
        }
    }
}
