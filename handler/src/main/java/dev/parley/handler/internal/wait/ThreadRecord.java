package dev.parley.handler.internal.wait;

import dev.parley.handler.CannotSuspendException;
import dev.parley.handler.Environment;
import dev.parley.handler.Strand;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that Parley knows of one thread or coroutine, and the door through which each of its waits goes.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>Only the thread itself calls the methods that wait, and touches the fields that are not volatile.
 *   <li>While the thread runs threadless turns, its own interrupt, cancellation and host count for nothing.
 * </ul>
 */
public final class ThreadRecord implements Strand, Runnable {

    /** Two busy threads that share a place among the plain ones do not take it from each other every time. */
    private static final int MISSES_PER_RETURN = 16;

    static {
        Recovery.prepare();
    }

    private final Thread thread;
    private final @Nullable Object coroutine;
    private final WaitingPolicy policy;
    private final InterruptState interrupts;
    private final CancelState cancelState = new CancelState(this);

    /** The innermost installation, which may have ended. Written by the thread itself. */
    private volatile @Nullable HostLink innermost;

    /** Set once, by the thread itself. */
    private volatile @Nullable OpenScopes scopes;

    /** Set as the record is bound. */
    private @Nullable RecordSlot slot;

    /** Set once, by whoever closes this coroutine or its host. */
    private volatile boolean unwinding;

    /** Set once, by the coroutine as it ends, or by whoever closes it before it has begun. */
    private volatile boolean finished;

    /**
     * The policy for {@link #lookAgain}, which keeps its own score. Two choices that only look never see each other, so
     * looking may fail where waiting, with offers out, would succeed at once.
     */
    private @Nullable WaitingPolicy looking;

    /** Counts the times that the thread was missing from {@link PlainThreads}. */
    private byte misses;

    private @Nullable SourceGroup sourceGroup;
    private @Nullable Trampoline trampoline;

    private ThreadRecord(Thread thread, @Nullable Object coroutine) {
        this.thread = thread;
        this.policy = new WaitingPolicy(thread);
        this.interrupts = new InterruptState(thread);
        this.coroutine = coroutine;
    }

    /** Finds or makes the caller's record. */
    public static ThreadRecord current() {
        ThreadRecord record = RecordSlot.find();
        return record != null ? record : new ThreadRecord(Thread.currentThread(), null).bind();
    }

    /** Tells quickly whether the caller can do without {@link #checkpoint}. */
    public static boolean isCallerPlain() {
        Thread caller = Thread.currentThread();
        return (PlainThreads.has(caller) || current().joinPlainThreads()) && !caller.isInterrupted();
    }

    /** Tells quickly whether a cancellation has reached the caller. It may be asked under a lock. */
    public static boolean isCallerMarked() {
        return !PlainThreads.has(Thread.currentThread()) && current().isMarked();
    }

    /** Makes the record of a new coroutine, which runs under that host and shares those sources. */
    public static ThreadRecord ofCoroutine(
            Thread thread, Object coroutine, @Nullable HostLink host, SourceGroup sourceGroup) {
        ThreadRecord record = new ThreadRecord(thread, coroutine);
        record.innermost = host;
        record.sourceGroup = sourceGroup;
        return record;
    }

    /** Makes this the calling thread's record. */
    public ThreadRecord bind() {
        slot = RecordSlot.bind(this);
        return this;
    }

    @Override
    public Thread thread() {
        return thread;
    }

    /** Gives the coroutine, or null for a plain thread. */
    public @Nullable Object coroutine() {
        return coroutine;
    }

    /** Gives the sources that this thread shares with its coroutines. */
    public SourceGroup sourceGroup() {
        if (sourceGroup == null) {
            sourceGroup = new SourceGroup(this);
        }
        return sourceGroup;
    }

    /** Gives how the thread passes the time before it sleeps. */
    public WaitingPolicy policy() {
        return policy;
    }

    /** Gives the state of the thread's interrupt. */
    public InterruptState interrupts() {
        return interrupts;
    }

    /** Wakes the thread. */
    @Override
    public void run() {
        LockSupport.unpark(thread);
    }

    /** Gives what cancels the thread, and shields it. */
    public CancelState cancelState() {
        return cancelState;
    }

    /** Gives the scopes that the thread has open. */
    public OpenScopes scopes() {
        OpenScopes known = scopes;
        if (known == null) {
            known = new OpenScopes(cancelState);
            scopes = known;
        }
        return known;
    }

    /** Gives those scopes, unless the thread has never opened one or the calling code only borrows it. */
    public @Nullable OpenScopes ownScopes() {
        return threadless() ? null : scopes;
    }

    /** Gives the queue of threadless turns that this thread runs. */
    public Trampoline trampoline() {
        if (trampoline == null) {
            trampoline = new Trampoline(this);
        }
        return trampoline;
    }

    /** Gives the innermost installation that has not ended, if any. */
    public @Nullable HostLink host() {
        HostLink link = innermost;
        return link == null ? null : link.live();
    }

    /** Gives the environment in force. */
    public Environment environment() {
        Trampoline.Turn turn = turn();
        if (turn != null) {
            return turn.environment;
        }
        HostLink host = host();
        return host == null ? SystemEnvironment.INSTANCE : host.environment();
    }

    /** Tells whether a wait may park. */
    public boolean canSuspend() {
        HostLink host = host();
        return !threadless() && !unwinding && (host == null || host.canPark());
    }

    /** Tells whether the thread is running a threadless turn. */
    public boolean threadless() {
        return turn() != null;
    }

    /** Tells whether the thread is running a turn for other code than its own. */
    public boolean isBorrowed() {
        Trampoline.Turn turn = turn();
        return turn != null && !turn.isOwnThread();
    }

    /** Tells whether {@link #checkpoint} has anything to do; a hot path asks this before it builds a description. */
    public boolean needsCheckpoint() {
        return !isPlain() || thread.isInterrupted();
    }

    /** Lets the host switch tasks before a sync. */
    public void announce(Supplier<String> operation) {
        HostLink host = host();
        if (host != null && !threadless()) {
            host.environment().beforeSync(operation);
        }
    }

    /** Announces a sync, and stops an interruptible one if the thread is interrupted, cancelled or being unwound. */
    public void checkpoint(Supplier<String> operation, boolean interruptible) throws InterruptedException {
        announce(operation);
        if (cancelState.wasEverCancelled() || unwinding) {
            // Its canceller may not have got that far, and once told it must not get past the next check.
            PlainThreads.remove(thread);
        }
        if (!interruptible || threadless()) {
            return;
        }
        if (unwinding && cancelState.shields() == 0) {
            throw closed(operation.get());
        }
        if (thread.isInterrupted() || cancelState.isMarked()) {
            throw interrupted(operation.get());
        }
    }

    /** Tells whether the thread's next wait would begin with a spin. */
    public boolean willSpin() {
        return policy.spinsNext() && mayLinger();
    }

    /** Waits briefly, before any offer is out, for a probe that costs so many spins. */
    public void lookAgain(WaitingPolicy.Probe probe, int cost) {
        if (mayLinger()) {
            if (looking == null) {
                looking = new WaitingPolicy(thread);
            }
            looking.linger(probe, cost);
        }
    }

    /**
     * Waits until the wait is settled. However this ends, the wait is settled, and if it was resumed nothing is thrown.
     *
     * @return true if it was resumed, false if it timed out
     */
    public boolean await(Wait wait, boolean interruptible, long nanos) throws InterruptedException {
        Recovery.resume();
        OpenScopes open = interruptible ? ownScopes() : null;
        if (open != null) {
            return awaitAsOwner(open, wait, nanos);
        }
        // The usual sleep, kept shallow so that a sleeping virtual thread has the least stack to save.
        if (nanos == Wait.FOREVER && sleepsPlainly() && !wait.named() && Sleep.mustSleep(this, wait)) {
            LockSupport.park(wait);
            if (!wait.isSettled()) {
                Sleep.sleep(this, wait, interruptible ? wait : null, nanos, null);
            }
        }
        return wait.isSettled()
                ? wait.isResumed() || timedOutOrThrow(wait)
                : awaitThrough(host(), wait, interruptible, nanos);
    }

    /** Does the same through a given installation, or through none. */
    public boolean awaitThrough(@Nullable HostLink host, Wait wait, boolean interruptible, long nanos)
            throws InterruptedException {
        if (host == null && !unwinding && !threadless()) {
            Sleep.block(this, wait, interruptible ? wait : null, nanos, sourceGroup);
        } else if (!wait.isSettled()) {
            awaitUnderHost(host, wait, interruptible, nanos);
        }
        return wait.isResumed() || timedOutOrThrow(wait);
    }

    /**
     * Blocks the thread itself until the wait is resumed, past any handler. An interrupt stays set; for a paused
     * coroutine it also settles the wait that is parked through the handler.
     */
    public void block(Wait wait, boolean paused) {
        Sleep.block(this, wait, paused ? interrupts.endedWhilePaused() : null, Wait.FOREVER, null);
    }

    @Override
    public void interrupt() {
        interrupts.end(interrupts.raise());
    }

    @Override
    public boolean isInterrupted() {
        return interrupts.isSet();
    }

    @Override
    public boolean isCancelled() {
        return cancelState.inForce() != null;
    }

    /** Clears the interrupt flag, and gives what an operation throws for an interrupt or a cancellation. */
    public InterruptedException interrupted(String operation) {
        boolean cancelled = cancelState.tell();
        Thread.interrupted();
        return new InterruptedException(operation + " was interrupted" + (cancelled ? ": its task is cancelled" : ""));
    }

    /** Makes this coroutine's later waits throw {@link CancellationException}. */
    public void unwind() {
        unwinding = true;
        PlainThreads.remove(thread);
    }

    /** Tells whether this coroutine has been told to unwind. */
    public boolean isUnwinding() {
        return unwinding;
    }

    /** Notes that this coroutine has ended, or will never begin. */
    public void finish() {
        finished = true;
    }

    /** Tells whether that is so. */
    public boolean isFinished() {
        return finished;
    }

    void markScopes(Cancellation by) {
        OpenScopes open = scopes;
        if (open != null) {
            open.mark(by);
        }
    }

    /** Adds to the number of handlers and sources for which the thread must keep this record. */
    public void pin(int change) {
        if (slot != null) {
            slot.pin(change);
        }
    }

    /** Routes the thread's waits to a new innermost host. */
    public void enter(HostLink host) {
        innermost = host;
        pin(1);
        PlainThreads.remove(thread);
    }

    /** Forgets installations that have ended, so that the thread is back on the fast path. */
    public void dropEnded() {
        innermost = host();
    }

    /** Settles a wait that may not go on. Returns false if something else, such as a value, won it. */
    public boolean withdraw(Wait wait) {
        if (wait.cancel()) {
            return true;
        }
        if (!wait.isSettled()) {
            // A resume is on its way, perhaps from one of this thread's own sources.
            Sleep.block(this, wait, null, Wait.FOREVER, sourceGroup);
        }
        return false;
    }

    private boolean isMarked() {
        return cancelState.isMarked() && !threadless();
    }

    private boolean isPlain() {
        return innermost == null && !cancelState.wasEverCancelled() && !unwinding;
    }

    private boolean joinPlainThreads() {
        if (isPlain() && ++misses % MISSES_PER_RETURN == 0) {
            PlainThreads.add(thread);
            if (!isPlain()) {
                PlainThreads.remove(thread);
            }
        }
        return isPlain();
    }

    private boolean sleepsPlainly() {
        return sourceGroup == null && !unwinding && mayLinger() && !Sleep.isInPool();
    }

    private boolean awaitAsOwner(OpenScopes open, Wait wait, long nanos) throws InterruptedException {
        Wait outer = open.swapWait(wait);
        try {
            return awaitThrough(host(), wait, true, nanos);
        } finally {
            open.swapWait(outer);
        }
    }

    /** A host could use the time, and a borrowed thread has none to spare. */
    private boolean mayLinger() {
        return innermost == null && !threadless();
    }

    private void awaitUnderHost(@Nullable HostLink host, Wait wait, boolean interruptible, long nanos) {
        if (threadless()) {
            if (withdraw(wait)) {
                throw new CannotSuspendException(
                        wait.operation(), "this code runs for an async sync or inline manager, on a borrowed thread");
            }
        } else if (unwinding || host == null) {
            withdraw(wait);
        } else {
            Wait outer = interrupts.parked;
            interrupts.parked = interruptible ? wait : null;
            try {
                host.park(this, wait, interruptible, nanos);
            } finally {
                interrupts.parked = outer;
            }
        }
    }

    private boolean timedOutOrThrow(Wait wait) throws InterruptedException {
        if (wait.outcome() == Wait.INTERRUPTED) {
            throw interrupted(wait.operation());
        }
        if (wait.outcome() == Wait.ALERTED) {
            throw scopes().takeAlert();
        }
        if (wait.outcome() == Wait.CANCELLED) {
            throw closed(wait.operation());
        }
        return false;
    }

    private static CancellationException closed(String operation) {
        return new CancellationException(operation + " was cancelled by its host, which is closing or gave it up");
    }

    private Trampoline.@Nullable Turn turn() {
        return trampoline == null ? null : trampoline.running();
    }
}
