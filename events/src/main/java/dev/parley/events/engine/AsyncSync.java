package dev.parley.events.engine;

import dev.parley.events.Event;
import dev.parley.handler.Cancel;
import dev.parley.handler.Environment;
import dev.parley.handler.internal.ThreadRecord;
import dev.parley.handler.internal.Trampoline;
import dev.parley.handler.internal.Wait;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Drives syncs with no thread: each stretch between two waits is a turn on the trampoline of whoever ended the wait.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>At most one turn is queued or running, and each happens-before the next, through the wait's word. That guards
 *       the plain fields.
 *   <li>{@link #withdraw} writes {@code withdrawing} and then reads {@code waiting}; a turn does the reverse. So one of
 *       them cancels a sync that has to wait.
 * </ul>
 */
public abstract class AsyncSync implements Trampoline.Turn, Runnable {
    private final Environment environment = ThreadRecord.current().environment();
    private final @Nullable Executor executor;

    /** The sync whose offers are all out. Written by turns. */
    private volatile @Nullable Sync waiting;

    /** Set once, by anyone. */
    private volatile boolean withdrawing;

    private @Nullable Event<?> next;
    private @Nullable Steps rest;
    private @Nullable Cancel timer;

    /** Makes a driver whose wraps run on the executor, if there is one. */
    protected AsyncSync(@Nullable Executor executor) {
        this.executor = executor;
    }

    /** Is told that the sync has its value. It may {@link #begin} another. */
    protected abstract void succeeded(@Nullable Object value);

    /** Is told that the sync threw. */
    protected abstract void failed(Throwable failure);

    /** Is told that the sync was withdrawn. */
    protected abstract void withdrawn();

    /** Takes the first turn, which runs the event's guards and makes its offers, within this call. */
    public final void start(Event<?> event) {
        next = event;
        ThreadRecord.current().trampoline().runNow(this);
    }

    /**
     * Withdraws the sync that is waiting, or else the next that has to.
     *
     * @return true if this call withdrew one
     */
    public final boolean withdraw() {
        withdrawing = true;
        Sync sync = waiting;
        return sync != null && sync.cancel();
    }

    /** Tells whether {@link #withdraw} has been called. */
    protected final boolean isWithdrawing() {
        return withdrawing;
    }

    @Override
    public final Environment environment() {
        return environment;
    }

    /** Queues the next turn. */
    @Override
    public final void run() {
        ThreadRecord.current().trampoline().run(this);
    }

    @Override
    public final void take() {
        Event<?> event = next;
        Sync sync = waiting;
        if (event != null) {
            next = null;
            begin(event);
        } else if (sync != null) {
            finish(sync);
        }
    }

    /** Starts a sync, from within a turn. */
    protected final void begin(Event<?> event) {
        Sync sync = new Sync(event, Wait.FOREVER, rest);
        rest = null;
        try {
            sync.offerAll(sync.pickFirst(environment), environment);
            if (sync.nanos() != Wait.FOREVER && sync.isOpen()) {
                timer = environment.schedule(sync.nanos(), sync::timeOut);
            }
        } catch (Throwable thrown) {
            if (sync.cancel()) {
                sync.finish();
                failed(thrown);
                return;
            }
        }
        waiting = sync;
        if (withdrawing) {
            sync.cancel();
        }
        if (!sync.watch(this)) {
            run();
        }
    }

    private void finish(Sync sync) {
        waiting = null;
        if (timer != null) {
            timer.tryCancel();
            timer = null;
        }
        Completion completion = sync.finish();
        if (completion == null) {
            withdrawn();
        } else if (executor == null) {
            complete(completion);
        } else {
            completeOn(executor, completion);
        }
    }

    private void completeOn(Executor wraps, Completion completion) {
        AtomicBoolean taken = new AtomicBoolean();
        Runnable once = () -> {
            if (!taken.getAndSet(true)) {
                complete(completion);
            }
        };
        try {
            wraps.execute(once);
        } catch (RuntimeException refused) {
            once.run();
        }
    }

    private void complete(Completion completion) {
        Event<?> further = completion.run();
        if (further != null) {
            rest = completion.steps;
            next = further;
            run();
        } else if (completion.failure != null) {
            failed(completion.failure);
        } else {
            succeeded(completion.value);
        }
    }
}
