package dev.parley.events.internal.channel;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.internal.commit.BlockingSync;
import dev.parley.events.internal.plan.Failure;
import dev.parley.handler.internal.wait.CancelState;
import dev.parley.handler.internal.wait.ThreadRecord;
import dev.parley.handler.internal.wait.Wait;
import io.vavr.control.Option;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The forms of send and receive. A plain one is a sync with one branch and no wraps, so it needs no plan, and no branch
 * either until it has to wait.
 *
 * @param <T> the values
 */
@SuppressWarnings("unchecked") // Only a T is ever sent.
public final class ChannelImpl<T> extends ChannelCore implements Channel<T> {

    /** Makes a channel. */
    public ChannelImpl(@Nullable Buffer buffer, @Nullable String name) {
        super(buffer, name);
    }

    @Override
    public void send(T value) throws InterruptedException {
        sent(perform(notNull(value, "send", "value"), Wait.FOREVER));
    }

    @Override
    public boolean trySend(T value) {
        Object result = attempt(notNull(value, "trySend", "value"));
        if (result != null) {
            sent(Failure.valueOf(result, false));
        }
        return result != null;
    }

    @Override
    public Event<Unit> sendEvent(T value) {
        Event<Object> send = new ChannelEvent<>(this, notNull(value, "sendEvent", "value"), 1);
        return buffer != null && buffer.drops() ? send.wrap(ChannelImpl::sent) : (Event<Unit>) (Event<?>) send;
    }

    @Override
    public T receive() throws InterruptedException {
        return (T) perform(null, Wait.FOREVER);
    }

    @Override
    public Option<T> tryReceive() {
        Object result = attempt(null);
        return result == null ? Option.none() : Option.some((T) Failure.valueOf(result, false));
    }

    @Override
    public Event<T> receiveEvent() {
        return new ChannelEvent<>(this, null, 1);
    }

    @Override
    public Event<List<T>> receiveBatchEvent(int max) {
        if (max <= 0) {
            throw new IllegalArgumentException("receiveBatch: the most to take is " + max + ", but must be positive");
        }
        return new ChannelEvent<>(this, null, max).wrap(result ->
                (List<T>) (result instanceof Batch batch ? batch.values() : new ArrayList<>(List.of(result))));
    }

    @Override
    public Event<Unit> closedEvent() {
        return new ChannelEnd(this, false);
    }

    @Override
    public Event<Unit> drainedEvent() {
        return new ChannelEnd(this, true);
    }

    @Override
    public void close() {
        close(null);
    }

    @Override
    public void fail(Throwable cause) {
        close(notNull(cause, "fail", "cause"));
    }

    /** Sends or receives, waiting interruptibly. If the time runs out it gives {@link BlockingSync#NOTHING}. */
    @SuppressWarnings("NullAway") // An operation that may wait always has a result.
    Object perform(@Nullable Object item, long nanos) throws InterruptedException {
        Object result = exchangeQuickly(item, true);
        if (result == null) {
            if (!ThreadRecord.isCallerPlain()) {
                ThreadRecord.current().checkpoint(() -> operation(item != null), true);
            }
            result = exchange(item, true);
        }
        return result instanceof Stay || result instanceof PlainWait
                ? await((Pending) result, item, nanos)
                : Failure.valueOf(result, true);
    }

    /** Kept apart, so that the compiler inlines an operation that need not wait into its caller. */
    @SuppressWarnings("NullAway") // A slot that was served, or a wait that was resumed, has a result.
    Object await(Pending place, @Nullable Object item, long nanos) throws InterruptedException {
        ThreadRecord record = ThreadRecord.current();
        Object result = place;
        if (place instanceof Stay stay) {
            try {
                result = record.policy().spin(stay, 1) ? leaveSlot(item != null) : moveToQueue(item);
            } finally {
                record.cancelState().leave(CancelState.SPINNING);
            }
        }
        if (!(result instanceof PlainWait wait)) {
            return Failure.valueOf(result, true);
        }
        try {
            record.await(wait, true, nanos);
        } catch (OutOfMemoryError | StackOverflowError passing) {
            if (wait.giveUp()) {
                throw passing;
            }
        } finally {
            record.cancelState().leave(wait);
            if (!wait.isResumed()) {
                withdraw(item != null, wait);
            }
        }
        return wait.isResumed() ? Failure.valueOf(wait.value, true) : BlockingSync.NOTHING;
    }

    private @Nullable Object attempt(@Nullable Object item) {
        Object result = mayBeReady(item != null) ? exchangeQuickly(item, false) : null;
        if (result != null) {
            return result;
        }
        if (!ThreadRecord.isCallerPlain()) {
            ThreadRecord.current().announce(() -> "try to " + operation(item != null));
        }
        return exchange(item, false);
    }

    private static Unit sent(Object result) {
        if (result instanceof Buffer.Dropped dropped) {
            dropped.onDrop().accept(dropped.value());
        }
        return Unit.UNIT;
    }
}
