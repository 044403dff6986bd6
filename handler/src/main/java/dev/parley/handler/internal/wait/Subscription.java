package dev.parley.handler.internal.wait;

import dev.parley.handler.Cancel;
import dev.parley.handler.Source;
import dev.parley.handler.Subscriber;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A wait that a library resumes through a callback.
 *
 * <p>Invariants: the library is asked to unsubscribe at most once, and before the wait is aborted; if it says that it
 * is too late, the wait stays open for the resume. The value is written between the claim and the settling.
 *
 * @param <T> what the wait yields
 */
public final class Subscription<T extends @Nullable Object> extends Wait {
    private final String operation;
    private final AtomicBoolean resumed = new AtomicBoolean();
    private final AtomicBoolean asked = new AtomicBoolean();
    private final ThreadRecord record = ThreadRecord.current();

    /** Confined to the waiting thread. */
    private final List<Source> sources = new ArrayList<>();

    /** Written by the waiting thread before anyone else can abort the wait. */
    private Cancel cancel = () -> true;

    private @Nullable T value;

    /** Makes a wait for the calling thread. */
    public Subscription(String operation) {
        this.operation = operation;
    }

    /** Subscribes, and waits for the resume. */
    @SuppressWarnings("NullAway") // The value is null only if it was resumed with null.
    public T await(Subscriber<T> subscriber) throws InterruptedException {
        record.checkpoint(this::operation, true);
        try {
            subscribe(subscriber);
            if (!isSettled()) {
                awaitResume();
            }
            T result = value;
            value = null;
            return result;
        } finally {
            sources.forEach(Source::close);
        }
    }

    @Override
    public String operation() {
        return operation;
    }

    @Override
    public boolean external() {
        return true;
    }

    /** The library has to be asked first. */
    @Override
    public boolean interruptQuietly() {
        return false;
    }

    @Override
    protected boolean unsubscribe() {
        try {
            return !asked.getAndSet(true) && cancel.tryCancel();
        } catch (Throwable failure) {
            Failures.report(failure);
            return true;
        }
    }

    private void awaitResume() throws InterruptedException {
        try {
            if (!record.cancelState().enter(this)) {
                abort(INTERRUPTED);
            }
            record.await(this, true, FOREVER);
        } finally {
            record.cancelState().leave(this);
        }
    }

    private void subscribe(Subscriber<T> subscriber) {
        try {
            cancel = Checks.notNull(subscriber.subscribe(this::resumeWith, this::source), operation, "returned Cancel");
        } catch (Throwable failure) {
            if (record.withdraw(this)) {
                throw failure;
            }
            Failures.report(failure);
        }
    }

    private void source(String name, int order, IntSupplier poll) {
        if (record != ThreadRecord.current()) {
            throw new IllegalStateException(operation + ": register sources in the subscriber, in the waiting thread");
        }
        if (!isSettled()) {
            Checks.notNull(poll, "source", "poll");
            // Its host may poll again before it lets the waiter run and close this.
            sources.add(record.sourceGroup().add(name, order, () -> isOpen() ? poll.getAsInt() : 0));
        }
    }

    private boolean resumeWith(T result) {
        if (resumed.getAndSet(true)) {
            throw new IllegalStateException(operation + " was resumed twice. Resume each wait once.");
        }
        if (!claimWait()) {
            return false;
        }
        value = result;
        settle();
        wake();
        return true;
    }
}
