package dev.parley.events.internal.commit;

import dev.parley.events.Event;
import dev.parley.events.internal.plan.Completion;
import dev.parley.events.internal.plan.Steps;
import dev.parley.handler.Cancel;
import dev.parley.handler.internal.wait.StackRoom;
import dev.parley.handler.internal.wait.ThreadRecord;
import dev.parley.handler.internal.wait.Trampoline;
import dev.parley.handler.internal.wait.Wait;
import java.util.concurrent.Executor;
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
public abstract class AsyncSync extends Trampoline.Turn {
    private final @Nullable Executor context;
    private final @Nullable Executor executor;

    /** The sync that has begun and is not finished. Written by turns. */
    private volatile @Nullable Sync waiting;

    /** Set once, by anyone. */
    private volatile boolean withdrawing;

    private @Nullable Event<?> next;
    private @Nullable Steps rest;
    private @Nullable Cancel timer;

    /** True during the first turn, if the starter's thread is its own. */
    private boolean ownThread;

    private boolean recovering;

    /** Makes a driver whose code runs inside the context, and whose wraps run on the executor, if it has those. */
    protected AsyncSync(@Nullable Executor context, @Nullable Executor executor) {
        super(ThreadRecord.current().environment());
        this.context = context;
        this.executor = executor;
    }

    /** Is told that the sync has its value. It may {@link #begin} another. */
    protected abstract void succeeded(@Nullable Object value);

    /** Is told that the sync threw, or that an error cut a turn short. If this meets an error, it is told again. */
    protected abstract void failed(Throwable failure);

    /** Is told that the sync was withdrawn. */
    protected abstract void withdrawn();

    /** Takes the first turn, which runs the event's guards and makes its offers, within this call. */
    public final void start(Event<?> event) {
        StackRoom.require();
        ThreadRecord record = ThreadRecord.current();
        next = event;
        ownThread = !record.isBorrowed();
        record.trampoline().runNow(this);
    }

    /**
     * Withdraws the sync that is waiting, or else the next that has to.
     *
     * @return true if this call withdrew one
     */
    public final boolean withdraw() {
        StackRoom.require();
        withdrawing = true;
        Sync sync = waiting;
        return sync != null && sync.cancel();
    }

    /** Tells whether {@link #withdraw} has been called. */
    protected final boolean isWithdrawing() {
        return withdrawing;
    }

    /** Tells whether it is failing for what an earlier turn threw. */
    protected final boolean isRecovering() {
        return recovering;
    }

    @Override
    protected final boolean isOwnThread() {
        return ownThread;
    }

    @Override
    protected final void take() {
        if (context == null) {
            step();
        } else {
            context.execute(this::step);
        }
    }

    /** Goes on if the sync has committed, and fails otherwise. */
    @Override
    protected final void recover(Throwable thrown) {
        ownThread = false;
        Sync sync = waiting;
        if (sync != null && !sync.giveUp()) {
            take();
            return;
        }
        recovering = true;
        inContext(() -> {
            if (sync != null) {
                finish(sync);
            }
            failed(thrown);
        });
    }

    /** Starts a sync, from within a turn. */
    protected final void begin(Event<?> event) {
        Sync sync = new Sync(event, Wait.FOREVER, rest);
        sync.threadless = true;
        rest = null;
        waiting = sync;
        sync.offerAll(sync.pickFirst(environment), environment);
        if (sync.nanos() != Wait.FOREVER && sync.isOpen()) {
            timer = environment.schedule(sync.nanos(), sync::timeOut);
        }
        if (withdrawing) {
            sync.cancel();
        }
        ownThread = false;
        if (!sync.watch(this)) {
            run();
        }
    }

    private void step() {
        Event<?> event = next;
        Sync sync = waiting;
        if (event != null) {
            next = null;
            begin(event);
            return;
        }
        Completion completion = sync == null ? null : finish(sync);
        if (completion == null) {
            withdrawn();
        } else if (executor == null) {
            complete(completion);
        } else {
            executor.execute(() -> inContext(() -> complete(completion)));
        }
    }

    private void inContext(Runnable work) {
        if (context == null) {
            work.run();
        } else {
            context.execute(work);
        }
    }

    private @Nullable Completion finish(Sync sync) {
        waiting = null;
        if (timer != null) {
            timer.tryCancel();
            timer = null;
        }
        return sync.finish();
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
