package dev.parley.handler.internal.schedule;

import dev.parley.handler.Cancel;
import dev.parley.handler.Suspension;
import dev.parley.handler.host.Handler;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import dev.parley.handler.host.Waiting;
import dev.parley.handler.internal.install.Installation;
import dev.parley.handler.internal.wait.ThreadRecord;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The driver of a cooperative scope: it runs its jobs during its owner's waits, and parks through the displaced handler
 * when it has none to run or no budget. Time and chance are the displaced environment's.
 *
 * <p>Invariant: drivers that are directly inside one another take their slices in rounds, innermost first. A round that
 * the budget or the end of the owner's wait cuts short goes on where it stopped, so that none of them starves.
 */
public final class CooperativeDriver extends RunQueue {
    private static final int NESTED_SLICE = 16;

    /** With no host beneath, the sources are polled after so many activations. */
    private static final int SLICE = 1024;

    private final Handler beneath = Host.delegatedPark();
    private final BooleanSupplier beneathCanPark = Host.delegatedCanPark();
    private final @Nullable CooperativeDriver outer;
    private final boolean hosted;

    /** Whether the round has moved on to the drivers around this one. Guarded by control. */
    private boolean hadSlice;

    private CooperativeDriver(ThreadRecord owner) {
        super(owner.environment() instanceof RunQueue queue ? queue.tasks : new HostTasks(false, false));
        Installation displacedOne = Installation.of(owner);
        outer = displacedOne != null && displacedOne.handler() instanceof CooperativeDriver driver ? driver : null;
        hosted = Installation.hostBeneath(displacedOne) != null;
    }

    /** Installs a new driver for the calling thread. */
    public static Installed install() {
        CooperativeDriver driver = new CooperativeDriver(ThreadRecord.current());
        Installed installed = Host.installDriver(driver);
        driver.attach(installed);
        return installed;
    }

    @Override
    public boolean canPark() {
        return beneathCanPark.getAsBoolean();
    }

    @Override
    public void park(Waiting waiting, Runnable cleanup) throws InterruptedException {
        if (holdsCaller()) {
            super.park(waiting, cleanup);
            return;
        }
        ThreadRecord owner = ThreadRecord.current();
        BooleanSupplier ownerWaits = () -> !waiting.ready() && !owner.isUnwinding();
        while (!waiting.ready()) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            } else if (owner.isUnwinding()) {
                cleanup.run();
                beneath.park(waiting, cleanup);
            } else if (!hasWork()) {
                sleep(waiting, cleanup);
            } else if (Host.turnAvailable()) {
                continueRound(
                        outer == null ? SLICE : NESTED_SLICE, () -> ownerWaits.getAsBoolean() && Host.turnAvailable());
            } else {
                Waiting turn = Host.deferTurn();
                beneath.park(Host.derive(waiting, turn::ready, turn::onResume), cleanup);
            }
        }
    }

    @Override
    protected void activationEnded() {
        Host.consumeTurn();
    }

    @Override
    public long nanoTime() {
        return displaced.nanoTime();
    }

    @Override
    public Cancel schedule(long delayNanos, Runnable action) {
        return displaced.schedule(delayNanos, action);
    }

    @Override
    public void execute(Runnable action) {
        displaced.execute(action);
    }

    @Override
    public void beforeSync(Supplier<String> operation) {
        displaced.beforeSync(operation);
    }

    @Override
    public String toString() {
        return "a cooperative scope";
    }

    private boolean hasWork() {
        return readyCount() > 0;
    }

    private void sleep(Waiting waiting, Runnable cleanup) throws InterruptedException {
        try {
            beneath.park(Host.derive(waiting, this::hasWork, this::arm), cleanup);
        } finally {
            disarm();
        }
    }

    /** Returns true if the round came to its end. */
    private boolean continueRound(int activations, BooleanSupplier mayGoOn) {
        if (!hadSlice) {
            if (!mayGoOn.getAsBoolean()) {
                return false;
            }
            run(activations, mayGoOn);
        }
        hadSlice = false;
        if (outer == null) {
            if (!hosted) {
                Suspension.poll();
            }
        } else if (outer.holdsCaller()) {
            outer.yieldRunning();
        } else {
            hadSlice = !outer.continueRound(NESTED_SLICE, mayGoOn);
        }
        return !hadSlice;
    }
}
