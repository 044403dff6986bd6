package dev.parley.events;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.internal.commit.Branch;
import dev.parley.events.internal.plan.Failure;
import dev.parley.handler.internal.wait.StackRoom;
import dev.parley.handler.internal.wait.ThreadRecord;
import io.vavr.control.Option;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One operation of a primitive, and the offers that wait for it in order of arrival. It does what every primitive
 * needs: it enrols and withdraws offers, claims them under a lock, and completes them after it. The primitive says only
 * when the operation is ready, and what it does.
 *
 * <p>Whatever may have made it ready must {@link #signal} it. Both functions run under the lock, in any thread,
 * and what either throws fails only the sync that it was called for.
 *
 * @param <A> what each offer brings; {@link Unit} if nothing
 * @param <T> what the operation yields
 */
public final class OfferQueue<A, T> extends OfferLock.Served {
    // Invariants: the lock guards every field. Whenever it is free, the first offer waits only if the
    // operation is not ready for it and the queue has not ended. The operation is performed only together with a
    // successful claim.
    private static final BiPredicate<Primitive<?>, OfferLock> IS_OVER = Call::isOverUnder;

    private final OfferLock lock;
    private final Object description;
    private final Predicate<? super A> ready;
    private final Function<? super A, ? extends T> operation;

    private @Nullable Branch waiters;

    /** What an offer gets once the queue has ended, unless the operation is ready. */
    private @Nullable Object end;

    /**
     * Makes a queue. Several may share a lock.
     *
     * @param lock guards the state that the functions use
     * @param description gives, as its text, the operation's name in errors and deadlock reports
     * @param ready tells whether the operation can go ahead for an offer. One that cannot holds up those behind it, so
     *     none starves. A choice also asks it without the lock, for a hint, so it
     *     should only read plain fields.
     * @param operation changes the state for a sync that has just been claimed, and gives its value, which is not null
     */
    public OfferQueue(
            OfferLock lock,
            Object description,
            Predicate<? super A> ready,
            Function<? super A, ? extends T> operation) {
        this.lock = notNull(lock, "OfferQueue", "lock");
        this.description = notNull(description, "OfferQueue", "description");
        this.ready = notNull(ready, "OfferQueue", "test for readiness");
        this.operation = notNull(operation, "OfferQueue", "operation");
    }

    /**
     * Describes the operation.
     *
     * @param argument what each sync that commits to the event brings
     * @return the event
     */
    public Event<T> event(A argument) {
        return new Call<>(this, notNull(argument, "OfferQueue.event", "argument"));
    }

    /**
     * Syncs on the operation, sparing the sync where it need not wait.
     *
     * @param argument what it brings
     * @return its value
     * @throws InterruptedException if interrupted first, in which case it was not performed
     */
    public T perform(A argument) throws InterruptedException {
        Object result = ThreadRecord.isCallerPlain() ? attempt(argument, true) : null;
        return result == null ? event(argument).sync() : valueOf(result, true);
    }

    /**
     * Performs the operation only if that needs no wait. It works in an interrupted thread.
     *
     * @param argument what it brings
     * @return its value, or none
     */
    public Option<T> poll(A argument) {
        if (!ThreadRecord.isCallerPlain()) {
            ThreadRecord.current().announce(() -> "try to " + this);
        }
        Object result = attempt(argument, false);
        return result == null ? Option.none() : Option.some(valueOf(result, false));
    }

    /**
     * Commits the offer if the operation is ready, and otherwise keeps it: all that {@link Primitive#offer} has to do.
     * The caller does not hold the lock.
     *
     * @param offer the offer
     * @param argument what it brings
     */
    public void enrol(Offer<T> offer, A argument) {
        Branch branch = Branch.of(offer);
        lock.lock();
        try {
            if (mustWait(argument)) {
                branch.item = argument;
                waiters = Branch.append(waiters, branch);
            } else if (branch.claim()) {
                lock.completeLater(branch, answer(argument));
            }
        } finally {
            lock.unlock();
        }
    }

    /**
     * Forgets an offer, if it is kept: all that {@link Primitive#withdraw} has to do. The caller does not hold the
     * lock.
     *
     * @param offer the offer, which has been given to no other queue
     */
    public void withdraw(Offer<T> offer) {
        lock.lock();
        try {
            waiters = Branch.remove(waiters, Branch.of(offer));
            signal();
        } finally {
            lock.unlock();
        }
    }

    /** Notes that the operation may have become ready. The caller holds the lock. */
    public void signal() {
        lock.requireHeld("signal");
        if (waiters != null) {
            lock.makeDue(this);
        }
    }

    /**
     * Ends all waiting: from now on, an offer that would wait yields this instead. One for which the operation is
     * ready still performs it. Only the first end or failure counts. The caller holds the lock.
     *
     * @param value what it yields
     */
    public void end(T value) {
        endWith(notNull(value, "OfferQueue.end", "value"));
    }

    /**
     * Ends all waiting as {@link #end} does, but an offer that would wait throws. The caller holds the lock.
     *
     * @param exception makes what it throws, in the thread that throws it
     */
    public void fail(Supplier<Throwable> exception) {
        endWith(new Failure(notNull(exception, "OfferQueue.fail", "function")));
    }

    /**
     * Counts the offers that are kept. The caller holds the lock.
     *
     * @return the count, with any whose sync has just gone another way
     */
    public int size() {
        int count = 0;
        for (Branch waiter = waiters; waiter != null; waiter = waiter.behind(waiters)) {
            count++;
        }
        return count;
    }

    @Override
    public String toString() {
        return description.toString();
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway"}) // A waiter holds its argument.
    boolean serveOne() {
        for (Branch waiter = waiters; waiter != null; waiter = waiters) {
            A argument = (A) waiter.item;
            if (waiter.isLive() && !canAnswer(argument)) {
                return false;
            }
            // One that prefers another queue which has just ended is served there.
            boolean servedElsewhere = isOver(argument) && waiter.prefers(IS_OVER, lock);
            waiters = Branch.remove(waiters, waiter);
            if (!servedElsewhere && waiter.claim()) {
                lock.completeLater(waiter, answer(argument));
                return true;
            }
        }
        return false;
    }

    private @Nullable Object attempt(A argument, boolean heedsCancel) {
        StackRoom.require();
        lock.lock();
        try {
            return !mustWait(argument) && !(heedsCancel && ThreadRecord.isCallerMarked()) ? answer(argument) : null;
        } finally {
            lock.unlock();
        }
    }

    private void endWith(Object result) {
        signal();
        end = end != null ? end : result;
    }

    /** Nobody passes a live waiter. */
    private boolean mustWait(A argument) {
        while (waiters != null && !waiters.isLive()) {
            waiters = Branch.remove(waiters, waiters);
            signal();
        }
        lock.serve();
        return waiters != null || !canAnswer(argument);
    }

    /** A test that throws counts as ready, and throws again for the sync that is then claimed. */
    private boolean canAnswer(A argument) {
        try {
            return end != null || ready.test(argument);
        } catch (RuntimeException broken) {
            return true;
        }
    }

    private boolean isOver(A argument) {
        try {
            return end != null && !ready.test(argument);
        } catch (RuntimeException broken) {
            return false;
        }
    }

    /** It does not throw, since a claimed sync must get a result. */
    private Object answer(A argument) {
        try {
            return !ready.test(argument) && end != null
                    ? end
                    : notNull(operation.apply(argument), "OfferQueue", "operation's value");
        } catch (OutOfMemoryError passing) {
            return Failure.NO_MEMORY;
        } catch (Throwable thrown) {
            return Failure.of(thrown);
        }
    }

    @SuppressWarnings("unchecked") // Any result but a failure is the operation's, or the end's.
    private T valueOf(Object result, boolean interruptible) {
        return (T) Failure.valueOf(result, interruptible);
    }

    private static final class Call<A, T> extends Primitive<T> {
        private final OfferQueue<A, T> queue;
        private final A argument;

        Call(OfferQueue<A, T> queue, A argument) {
            this.queue = queue;
            this.argument = argument;
        }

        static boolean isOverUnder(Primitive<?> event, OfferLock lock) {
            return event instanceof Call<?, ?> call && call.queue.lock == lock && call.isOver();
        }

        private boolean isOver() {
            return queue.isOver(argument);
        }

        @Override
        public boolean mayBeReady() {
            return queue.canAnswer(argument);
        }

        @Override
        public void offer(Offer<T> offer) {
            queue.enrol(offer, argument);
        }

        @Override
        public void withdraw(Offer<T> offer) {
            queue.withdraw(offer);
        }

        @Override
        public String toString() {
            return queue.toString();
        }
    }
}
