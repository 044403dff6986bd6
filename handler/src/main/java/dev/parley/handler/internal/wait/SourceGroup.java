package dev.parley.handler.internal.wait;

import dev.parley.handler.Source;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a thread shares with the coroutines made under it: their sources.
 *
 * <p>Invariant: the thread and its coroutines run one at a time, which guards the plain fields. A source may be closed
 * from any thread.
 */
public final class SourceGroup {
    private final NavigableSet<Pump> sources = new ConcurrentSkipListSet<>(Comparator.<Pump>comparingInt(p -> p.order)
            .thenComparing(p -> p.name)
            .thenComparingLong(p -> p.serial));
    private final ThreadRecord head;

    /** Is told as each poll begins. */
    private @Nullable Runnable listener;

    private long polls;
    private long registered;
    private boolean polling;

    SourceGroup(ThreadRecord head) {
        this.head = head;
    }

    /** Registers a source. */
    public Source add(String name, int order, IntSupplier poll) {
        Pump pump = new Pump(Checks.notNull(name, "source", "name"), order, Checks.notNull(poll, "source", "poll"));
        sources.add(pump);
        head.pin(1);
        return pump;
    }

    /** Runs each source once, even if another throws. A call from a source does nothing. */
    public int poll() {
        if (polling) {
            return 0;
        }
        polls++;
        if (listener != null) {
            listener.run();
        }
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

    /** Gives the one object that is told as each poll begins, making it if there is none yet. */
    public Runnable listener(Supplier<Runnable> maker) {
        listener = listener != null ? listener : maker.get();
        return listener;
    }

    /** Counts the polls so far. */
    public long polls() {
        return polls;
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
