package dev.parley.events.internal.commit;

import dev.parley.events.Event;
import dev.parley.events.Offer;
import dev.parley.events.Primitive;
import dev.parley.events.internal.plan.Failure;
import dev.parley.handler.internal.wait.SpinLock;
import dev.parley.handler.internal.wait.StackRoom;
import dev.parley.handler.internal.wait.ThreadRecord;
import io.vavr.control.Option;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A lock around some state, with operations that wait for a condition on it. Unlike a channel's, each commits one sync
 * alone. Whoever makes an operation ready also performs it for those who wait, so nobody barges and nobody retries.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>Whenever the lock is free, no live branch waits for an operation that is ready. For that, an operation must
 *       {@link Operation#signal} each other one that it may have made ready.
 *   <li>An operation takes effect only together with a successful claim, under the lock.
 *   <li>All whom one step serves are claimed before any hears, and all have their results before any is woken.
 * </ul>
 *
 * <p>Lock order: a monitor, then an event set, then the words of syncs.
 */
public final class Monitor extends SpinLock {
    private final String name;

    /** The queue of signalled operations, empty whenever the lock is free. Guarded by the lock. */
    private @Nullable Operation<?> firstDue;

    private @Nullable Operation<?> lastDue;

    /** Makes a monitor that descriptions call by the name. */
    public Monitor(String name) {
        this.name = name;
    }

    /** Gives what an operation yields in order to throw. The exception is made by the thread that throws it. */
    public static Object refusal(Supplier<Throwable> exception) {
        return new Failure(exception);
    }

    /** Takes the lock for a change that may serve waiters. */
    public void lockToServe() {
        StackRoom.require();
        lock();
    }

    /** Serves the waiters of the signalled operations, and releases the lock. */
    public void serveAndUnlock() {
        serveAndUnlock(null);
    }

    @Override
    public String toString() {
        return name;
    }

    private void serveAndUnlock(@Nullable Branch self) {
        Branch claimed = self == null ? null : Claimed.add(null, self);
        try {
            while (firstDue != null) {
                Branch served = firstDue.serveOne();
                if (served == null) {
                    dropFirstDue(firstDue);
                } else {
                    claimed = Claimed.add(claimed, served);
                }
            }
        } finally {
            unlock();
            Claimed.publish(claimed);
            Claimed.wake(claimed);
        }
    }

    private boolean isOver(Primitive<?> event) {
        return event instanceof Call<?> call && call.operation.monitor == this && call.operation.isOver();
    }

    private void dropFirstDue(Operation<?> operation) {
        firstDue = operation.nextDue;
        operation.nextDue = null;
        if (firstDue == null) {
            lastDue = null;
        }
    }

    /**
     * One thing to wait for, and those who wait for it in order of arrival. Every field is guarded by the lock.
     *
     * @param <T> what it yields
     */
    public abstract static class Operation<T> {
        private final Monitor monitor;
        private final String verb;
        private @Nullable Branch waiters;
        private @Nullable Operation<?> nextDue;

        /** Makes an operation that descriptions call by the verb. */
        protected Operation(Monitor monitor, String verb) {
            this.monitor = monitor;
            this.verb = verb;
        }

        /** Tells whether it can go ahead. It is also called without the lock, for a hint. */
        protected abstract boolean ready();

        /** Goes ahead, under the lock, and gives a {@code T} or a {@link #refusal}. It runs no user's code. */
        protected abstract Object apply(Object argument);

        /** Tells whether it is ready for good and takes nothing, as after a close. The caller holds the lock. */
        protected boolean isOver() {
            return false;
        }

        /** Notes that the operation may have become ready. The caller holds the lock. */
        public final void signal() {
            if (waiters == null || nextDue != null || monitor.lastDue == this) {
                return;
            }
            if (monitor.lastDue == null) {
                monitor.firstDue = this;
            } else {
                monitor.lastDue.nextDue = this;
            }
            monitor.lastDue = this;
        }

        /** Describes the operation with an argument. */
        public final Event<T> event(Object argument) {
            return new Call<>(this, argument);
        }

        /** Syncs on the operation, sparing the sync where that makes no difference. */
        public final T perform(Object argument) throws InterruptedException {
            Object result = ThreadRecord.isCallerPlain() ? attempt(argument, null, true) : null;
            return result == null ? event(argument).sync() : valueOf(result, true);
        }

        /** Performs the operation only if that needs no wait. */
        public final Option<T> poll(Object argument) {
            if (!ThreadRecord.isCallerPlain()) {
                ThreadRecord.current().announce(() -> "try to " + this);
            }
            Object result = attempt(argument, null, false);
            return result == null ? Option.none() : Option.some(valueOf(result, false));
        }

        @Override
        public final String toString() {
            return verb + "(" + monitor + ")";
        }

        /** Gives the result, or null after queueing the branch, if there is one. */
        private @Nullable Object attempt(Object argument, @Nullable Branch self, boolean heedsCancel) {
            Object result = null;
            if (self == null) {
                StackRoom.require();
            }
            monitor.lock();
            try {
                if (ready()) {
                    boolean mayGoAhead = self != null ? self.claim() : !(heedsCancel && ThreadRecord.isCallerMarked());
                    result = mayGoAhead ? applySurely(argument) : null;
                } else if (self != null) {
                    waiters = Branch.append(waiters, self);
                }
                if (self != null) {
                    self.value = result == null ? argument : result;
                }
            } finally {
                monitor.serveAndUnlock(result == null ? null : self);
            }
            return result;
        }

        /** Performs the operation for the first live waiter, and leaves the result with it. */
        @SuppressWarnings("NullAway") // A waiter holds its argument.
        private @Nullable Branch serveOne() {
            while (waiters != null && ready()) {
                Branch waiter = waiters;
                waiters = Branch.remove(waiters, waiter);
                // One that prefers another operation which has just ended is served there.
                boolean servedElsewhere = isOver() && waiter.prefers(monitor::isOver);
                if (!servedElsewhere && waiter.claim()) {
                    waiter.value = applySurely(waiter.value);
                    return waiter;
                }
            }
            return null;
        }

        /** A claimed branch must get a result. */
        private Object applySurely(Object argument) {
            try {
                return apply(argument);
            } catch (OutOfMemoryError passing) {
                return Failure.NO_MEMORY;
            }
        }

        @SuppressWarnings("unchecked") // What apply promises.
        private T valueOf(Object result, boolean interruptible) {
            return (T) Failure.valueOf(result, interruptible);
        }
    }

    private static final class Call<T> extends Primitive<T> {
        private final Operation<T> operation;
        private final Object argument;

        Call(Operation<T> operation, Object argument) {
            this.operation = operation;
            this.argument = argument;
        }

        @Override
        public boolean mayBeReady() {
            return operation.ready();
        }

        @Override
        public void offer(Offer<T> offer) {
            operation.attempt(argument, (Branch) offer, false);
        }

        @Override
        public void withdraw(Offer<T> offer) {
            operation.monitor.lock();
            try {
                operation.waiters = Branch.remove(operation.waiters, (Branch) offer);
            } finally {
                operation.monitor.unlock();
            }
        }

        @Override
        public String toString() {
            return operation.toString();
        }
    }
}
