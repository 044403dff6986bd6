package dev.parley.handler.internal.install;

import dev.parley.handler.Cancel;
import dev.parley.handler.host.Waiting;
import dev.parley.handler.internal.wait.Checks;
import dev.parley.handler.internal.wait.Failures;
import dev.parley.handler.internal.wait.ThreadRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The activations that one thread's drivers may make before their host has polled again.
 *
 * <p>Invariants: a deferral is stored only while nothing is left, and a refill takes all that are stored, both under
 * the monitor. Each has a timer, so no driver waits for ever on a host that does not poll.
 */
public final class ActivationBudget implements Runnable {
    private static final int ACTIVATIONS = 64;

    /** How long a host that has been polling may fail to, before the drivers go on without it. */
    private static final long LAPSE_NANOS = 100_000_000;

    private final AtomicInteger left = new AtomicInteger(ACTIVATIONS);

    /** Guarded by the monitor. */
    private List<Deferral> deferred = new ArrayList<>();

    private ActivationBudget() {}

    /** Gives the budget that the caller's thread shares with its coroutines. */
    public static ActivationBudget ofCaller() {
        return (ActivationBudget) ThreadRecord.current().sourceGroup().listener(ActivationBudget::new);
    }

    /** Tells whether the caller's driver may make another activation. */
    public boolean available() {
        return left.get() > 0 || host() == null;
    }

    /** Counts one activation by the caller's driver. */
    public void consume() {
        Installation driver = Installation.of(ThreadRecord.current());
        if (driver != null && host() != null) {
            driver.serve();
            left.updateAndGet(count -> Math.max(0, count - 1));
        }
    }

    /** Gives a wait for the next refill. */
    public Waiting defer() {
        Installation driver = Installation.of(ThreadRecord.current());
        Installation host = host();
        Deferral deferral = new Deferral(driver == null ? 0 : driver.served(), new CompletableFuture<>());
        if (host != null && store(deferral)) {
            Cancel timer = host.environment().schedule(host.hasPolled() ? LAPSE_NANOS : 0, this);
            deferral.onResume(timer::tryCancel);
        } else {
            deferral.refill.complete(true);
        }
        return deferral;
    }

    /** Refills the budget. */
    @Override
    public void run() {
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
        due.forEach(deferral -> deferral.refill.complete(true));
    }

    private synchronized boolean store(Deferral deferral) {
        return left.get() == 0 && deferred.add(deferral);
    }

    private static @Nullable Installation host() {
        return Installation.hostBeneath(Installation.of(ThreadRecord.current()));
    }

    private record Deferral(long served, CompletableFuture<Boolean> refill) implements Waiting {
        @Override
        public boolean ready() {
            return refill.isDone();
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // The action reports its own failure.
        public void onResume(Runnable wake) {
            Checks.notNull(wake, "onResume", "wake-up");
            refill.thenRun(() -> Failures.runReporting(wake));
        }

        @Override
        public String operation() {
            return "the host's next poll";
        }
    }
}
