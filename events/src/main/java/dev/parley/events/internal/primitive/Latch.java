package dev.parley.events.internal.primitive;

import dev.parley.events.Offer;
import dev.parley.events.OfferLock;
import dev.parley.events.OfferQueue;
import dev.parley.events.Primitive;
import dev.parley.events.Unit;
import dev.parley.events.internal.plan.Completion;
import dev.parley.events.internal.plan.Failure;
import dev.parley.events.internal.plan.Guard;
import dev.parley.handler.internal.wait.Handles;
import dev.parley.handler.internal.wait.Recovery;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An event that is set once and then always ready. It has no queue until somebody waits, so a task or a nack that
 * nobody waits for is small.
 *
 * <p>Invariant: the state goes from unset, perhaps by way of a queue, to the result. It leaves a queue only under that
 * queue's lock, after every waiter is claimed, so whoever has seen it set cannot get ahead of them.
 *
 * @param <T> what the event yields
 */
public class Latch<T> extends Primitive<T> {
    /** What {@link #set} returns if the latch was set already. */
    public static final int TOO_LATE = -1;

    private static final VarHandle STATE = Handles.field(MethodHandles.lookup(), "state", Object.class);

    private static final Predicate<Unit> NEVER_READY = Objects::isNull;
    private static final Function<Unit, ?> NO_OPERATION = Function.identity();

    static {
        Recovery.load(Waiting.class, OfferLock.class, OfferQueue.class);
    }

    private final Object description;

    /** Null while it is unset and nobody has waited; then the waiting offers; then the result. */
    private volatile @Nullable Object state;

    private record Waiting<T>(OfferLock lock, OfferQueue<Unit, T> queue) {}

    /** Makes a latch that the object's text describes. */
    public Latch(Object description) {
        this.description = description;
    }

    /** Makes the nack of one guard in one sync. */
    public static Guard.Nack nack() {
        Latch<Unit> latch = new Latch<>("nack");
        return new Guard.Nack(latch, () -> latch.set(Unit.UNIT));
    }

    /** Sets the value, and returns how many syncs that committed. */
    public final int set(@Nullable T value) {
        return settle(value == null ? Completion.NULL : value);
    }

    /** Makes the event throw, and returns how many syncs that committed. */
    public final int fail(Throwable cause) {
        return settle(Failure.of(Failure.foreign(cause)));
    }

    /** Tells whether the latch has been set or failed. */
    public final boolean isSet() {
        Object seen = state;
        return seen != null && !(seen instanceof Waiting<?>);
    }

    @Override
    public final boolean mayBeReady() {
        return isSet();
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway"}) // The engine takes a failure, or its null, in place of a value.
    public final void offer(Offer<T> offer) {
        if (state == null) {
            OfferLock lock = new OfferLock();
            STATE.compareAndSet(this, (Object) null, (Object)
                    new Waiting<T>(lock, new OfferQueue<>(lock, this, NEVER_READY, (Function<Unit, T>) NO_OPERATION)));
        }
        Object seen = state;
        if (seen instanceof Waiting<?> waiting) {
            ((Waiting<T>) waiting).queue.enrol(offer, Unit.UNIT);
        } else {
            offer.commit((T) seen);
        }
    }

    @Override
    @SuppressWarnings("unchecked") // It is this latch's queue.
    public final void withdraw(Offer<T> offer) {
        if (state instanceof Waiting<?> waiting) {
            ((Waiting<T>) waiting).queue.withdraw(offer);
        }
    }

    @Override
    public String toString() {
        return description.toString();
    }

    /**
     * Is called by whoever sets the latch, once so many waiters are committed. It must not wait, or run user's code.
     */
    protected void beforeWaking(int committed) {}

    @SuppressWarnings("unchecked") // As in offer.
    private int settle(Object result) {
        Object seen = STATE.compareAndExchange(this, (Object) null, result);
        if (seen == null) {
            beforeWaking(0);
            return 0;
        }
        if (!(seen instanceof Waiting<?> waiting)) {
            return TOO_LATE;
        }
        waiting.lock.lock();
        try {
            if (state != waiting) {
                return TOO_LATE;
            }
            ((Waiting<T>) waiting).queue.end((T) result);
            int committed = waiting.lock.serve();
            state = result;
            beforeWaking(committed);
            return committed;
        } finally {
            waiting.lock.unlock();
        }
    }
}
