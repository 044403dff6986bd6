package dev.parley.handler.internal;

import dev.parley.handler.Source;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.IntSupplier;

/**
 * What a thread shares with the coroutines made under it: their sources and the turn budget.
 *
 * <p>Invariant: the members of a family run one at a time, which guards the plain fields. A source may be closed from
 * any thread.
 */
public final class Family {
    private final NavigableSet<Pump> sources = new ConcurrentSkipListSet<>(Comparator.<Pump>comparingInt(p -> p.order)
            .thenComparing(p -> p.name)
            .thenComparingLong(p -> p.serial));
    private final ThreadRecord head;
    private final TurnBudget budget = new TurnBudget();
    private long turn;
    private long registered;
    private boolean polling;

    Family(ThreadRecord head) {
        this.head = head;
    }

    /** Registers a source. */
    public Source add(String name, int order, IntSupplier poll) {
        Pump pump = new Pump(Checks.notNull(name, "source", "name"), order, Checks.notNull(poll, "source", "poll"));
        sources.add(pump);
        head.pin(1);
        return pump;
    }

    /** Begins a host turn and runs each source once, even if another throws. A call from a source does nothing. */
    public int poll() {
        if (polling) {
            return 0;
        }
        turn++;
        budget.refill();
        if (!hasSources()) {
            return 0;
        }
        int settled = 0;
        Throwable failure = null;
        polling = true;
        try {
            for (Pump pump : List.copyOf(sources)) {
                try {
                    settled += pump.closed ? 0 : pump.poll.getAsInt();
                } catch (Throwable thrown) {
                    failure = Failures.combine(failure, thrown);
                }
            }
        } finally {
            polling = false;
        }
        if (failure != null) {
            throw Failures.unchecked(failure);
        }
        return settled;
    }

    /** Gives what the family's drivers may still run in this host turn. */
    public TurnBudget budget() {
        return budget;
    }

    /** Counts the host turns so far. */
    long turn() {
        return turn;
    }

    boolean hasSources() {
        return !sources.isEmpty();
    }

    private final class Pump implements Source {
        private final String name;
        private final int order;
        private final IntSupplier poll;
        private final long serial = registered++;

        /** Set once, from any thread. */
        private volatile boolean closed;

        Pump(String name, int order, IntSupplier poll) {
            this.name = name;
            this.order = order;
            this.poll = poll;
        }

        @Override
        public void close() {
            closed = true;
            if (sources.remove(this)) {
                head.pin(-1);
            }
        }
    }
}
