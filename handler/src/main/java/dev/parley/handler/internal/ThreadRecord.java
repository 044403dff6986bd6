package dev.parley.handler.internal;

import dev.parley.handler.CannotSuspendException;
import dev.parley.handler.Environment;
import dev.parley.handler.Strand;
import dev.parley.handler.host.Coroutine;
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
 *   <li>Cancellation interrupts the thread only outside a shield; the monitor makes that check and the interrupt one
 *       step.
 *   <li>While the thread runs threadless turns, its own interrupt, cancellation and host count for nothing.
 * </ul>
 */
public final class ThreadRecord extends DefaultHandler implements Strand {
    @SuppressWarnings("ThreadLocalUsage")
    private static final ThreadLocal<ThreadRecord> CURRENT = new ThreadLocal<>();

    /** Two busy threads that share a place among the plain ones do not take it from each other every time. */
    private static final int MISSES_PER_RETURN = 16;

    private final @Nullable Coroutine coroutine;

    /** The innermost installation, which may have ended. Written by the thread itself. */
    private volatile @Nullable Installation innermost;

    /** The interruptible wait that is parked through a handler. Written by the thread itself. */
    private volatile @Nullable Wait parked;

    /** Set once, under the monitor. */
    private volatile boolean cancelled;

    /** Set once, by whoever closes this coroutine or its host. */
    private volatile boolean doomed;

    /** Written by the thread itself, under the monitor. */
    private volatile int shields;

    /** Set before the coroutine starts. */
    private boolean hostDeliversInterrupts;

    /** Those that have been dealt with already. A host reads this only while the coroutine is paused. */
    private int interruptsHeldByParks;

    /**
     * Learns apart from the waits: two choices that only look never see each other, though their offers meet at once.
     */
    private @Nullable WaitingPolicy looking;

    /** Counts the times that the thread was missing from {@link PlainThreads}. */
    private byte misses;

    private @Nullable Family family;
    private @Nullable Trampoline trampoline;

    private ThreadRecord(Thread thread, @Nullable Coroutine coroutine) {
        super(thread);
        this.coroutine = coroutine;
    }

    /** Finds or makes the caller's record. */
    public static ThreadRecord current() {
        ThreadRecord record = CURRENT.get();
        return record != null ? record : new ThreadRecord(Thread.currentThread(), null).bind();
    }

    /** Tells quickly whether the caller can do without {@link #checkpoint}. */
    public static boolean isCallerPlain() {
        Thread caller = Thread.currentThread();
        return (PlainThreads.has(caller) || current().joinPlainThreads()) && !caller.isInterrupted();
    }

    /** Makes the record of a new coroutine, which inherits the installation and the sources. */
    public ThreadRecord child(Thread childThread, Coroutine child) {
        return child(childThread, child, installation(), family());
    }

    static ThreadRecord child(Thread childThread, Coroutine child, @Nullable Installation host, Family family) {
        ThreadRecord record = new ThreadRecord(childThread, child);
        record.innermost = host;
        record.family = family;
        return record;
    }

    /** Makes this the calling thread's record. */
    public ThreadRecord bind() {
        CURRENT.set(this);
        return this;
    }

    @Override
    public Thread thread() {
        return thread;
    }

    /** Gives the coroutine, or null for a plain thread. */
    public @Nullable Coroutine coroutine() {
        return coroutine;
    }

    /** Gives the sources and turn budget that this thread shares with its coroutines. */
    public Family family() {
        if (family == null) {
            family = new Family();
        }
        return family;
    }

    /** Gives the queue of threadless turns that this thread runs. */
    public Trampoline trampoline() {
        if (trampoline == null) {
            trampoline = new Trampoline();
        }
        return trampoline;
    }

    /** Gives the innermost installation that has not ended, if any. */
    public @Nullable Installation installation() {
        return Installation.live(innermost);
    }

    /** Gives the environment in force. */
    public Environment environment() {
        Environment ofTurn = turnEnvironment();
        if (ofTurn != null) {
            return ofTurn;
        }
        Installation host = installation();
        return host == null ? SystemEnvironment.INSTANCE : host.environment();
    }

    /** Tells whether a wait may park. */
    public boolean canSuspend() {
        Installation host = installation();
        return !threadless() && !doomed && (host == null || host.handler().canPark());
    }

    /** Tells whether the thread is running a threadless turn. */
    public boolean threadless() {
        return turnEnvironment() != null;
    }

    /** Tells whether {@link #checkpoint} has anything to do; a hot path asks this before it builds a description. */
    public boolean needsCheckpoint() {
        return !isPlain() || thread.isInterrupted();
    }

    /** Lets the host switch tasks before a sync. */
    public void announce(Supplier<String> operation) {
        Installation host = installation();
        if (host != null && !threadless()) {
            host.environment().beforeSync(operation);
        }
    }

    /** Announces a sync, and stops an interruptible one if the thread is interrupted, cancelled or being unwound. */
    public void checkpoint(Supplier<String> operation, boolean interruptible) throws InterruptedException {
        announce(operation);
        if (cancelled || doomed) {
            // Its canceller may not have got that far, and once told it must not get past the next check.
            PlainThreads.remove(thread);
        }
        if (!interruptible || threadless()) {
            return;
        }
        if (doomed && shields == 0) {
            throw closed(operation.get());
        }
        if (Thread.interrupted() || isCancelled()) {
            throw interrupted(operation.get());
        }
    }

    /** Tells whether the thread's next wait would begin with a spin. */
    public boolean willSpin() {
        return spinsNext() && mayLinger();
    }

    /** Waits briefly, before any offer is out, for a probe that costs so many spins. */
    public void lookAgain(Probe probe, int cost) {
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
        // The usual sleep, kept shallow so that a sleeping virtual thread has the least stack to save.
        if (nanos == Wait.FOREVER && family == null && !doomed && mayLinger() && !wait.named() && mustSleep(wait)) {
            LockSupport.park(wait);
            if (!wait.isSettled()) {
                sleep(wait, interruptible ? wait : null, nanos, null);
            }
        }
        return wait.isSettled()
                ? wait.isResumed() || timedOutOrThrow(wait)
                : await(installation(), wait, interruptible, nanos);
    }

    /** Does the same through a given installation, or through none. */
    public boolean await(@Nullable Installation host, Wait wait, boolean interruptible, long nanos)
            throws InterruptedException {
        if (host == null && !doomed && !threadless()) {
            block(wait, interruptible ? wait : null, nanos, family);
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
        block(wait, paused && !hostDeliversInterrupts ? parked : null, Wait.FOREVER, null);
    }

    @Override
    public void interrupt() {
        // Read first: a wait begun after the interrupt sees the flag for itself, and must not be hit twice.
        Wait wait = parked;
        leaveToInterrupter(wait);
        thread.interrupt();
        interruptWait(wait);
    }

    @Override
    public boolean isCancelled() {
        return cancelled && shields == 0;
    }

    /** Interrupts the thread, and makes each of its later interruptible waits throw, outside shields. */
    public void cancel() {
        Wait wait;
        synchronized (this) {
            boolean again = cancelled;
            cancelled = true;
            PlainThreads.remove(thread);
            if (again || shields > 0) {
                return;
            }
            wait = parked;
            leaveToInterrupter(wait);
            thread.interrupt();
        }
        interruptWait(wait);
    }

    /** Begins a section that cancellation does not reach. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    public synchronized void shield() {
        if (shields++ == 0 && cancelled) {
            Thread.interrupted();
        }
    }

    /** Ends that section, and delivers a cancellation that it held off. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    public synchronized void unshield() {
        if (--shields == 0 && cancelled) {
            thread.interrupt();
        }
    }

    /** Makes this coroutine's later waits throw {@link CancellationException}. */
    public void doom() {
        doomed = true;
        PlainThreads.remove(thread);
    }

    /** Tells whether this coroutine has been told to unwind. */
    public boolean isDoomed() {
        return doomed;
    }

    /** Clears the interrupt flag for the length of a wait, and returns whether it was set. */
    boolean setInterruptAside() {
        boolean interrupted = setFlagAside();
        interruptsHeldByParks += interrupted ? 1 : 0;
        return interrupted;
    }

    void restoreInterrupt() {
        interruptsHeldByParks--;
        restoreFlag();
    }

    /** Keeps a plain interrupt from settling this coroutine's waits until {@link #deliverInterrupt} is called. */
    void leaveInterruptsToHost() {
        hostDeliversInterrupts = true;
    }

    void deliverInterrupt() {
        Wait wait = parked;
        if (wait != null && interruptsHeldByParks == 0 && isInterrupted()) {
            interruptWait(wait);
        }
    }

    void enter(Installation installation) {
        innermost = installation;
        PlainThreads.remove(thread);
    }

    /** Forgets installations that have ended, so that the thread is back on the fast path. */
    void dropEnded() {
        innermost = installation();
    }

    /** Settles a wait that may not go on. Returns false if something else, such as a value, won it. */
    boolean withdraw(Wait wait) {
        if (wait.cancel()) {
            return true;
        }
        if (!wait.isSettled()) {
            // A resume is on its way, perhaps from one of this thread's own sources.
            block(wait, null, Wait.FOREVER, family);
        }
        return false;
    }

    private boolean isPlain() {
        return innermost == null && !cancelled && !doomed;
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

    /** A host could use the time, and a borrowed thread has none to spare. */
    private boolean mayLinger() {
        return innermost == null && !threadless();
    }

    private void awaitUnderHost(@Nullable Installation host, Wait wait, boolean interruptible, long nanos) {
        if (threadless()) {
            if (withdraw(wait)) {
                throw new CannotSuspendException(
                        wait.operation(), "this code runs for an async sync or inline manager, on a borrowed thread");
            }
        } else if (doomed || host == null) {
            withdraw(wait);
        } else {
            Wait outer = parked;
            parked = interruptible ? wait : null;
            try {
                new Park(this, host, wait).await(interruptible, nanos);
            } finally {
                parked = outer;
            }
        }
    }

    private boolean timedOutOrThrow(Wait wait) throws InterruptedException {
        if (wait.outcome() == Wait.INTERRUPTED) {
            Thread.interrupted();
            throw interrupted(wait.operation());
        }
        if (wait.outcome() == Wait.CANCELLED) {
            throw closed(wait.operation());
        }
        return false;
    }

    private void interruptWait(@Nullable Wait wait) {
        if (wait != null) {
            wait.abort(Wait.INTERRUPTED);
            leaveToInterrupter(null);
        }
    }

    private InterruptedException interrupted(String operation) {
        return new InterruptedException(
                operation + " was interrupted" + (isCancelled() ? ": its task is cancelled" : ""));
    }

    private static CancellationException closed(String operation) {
        return new CancellationException(operation + " was cancelled by its host, which is closing or gave it up");
    }

    private @Nullable Environment turnEnvironment() {
        return trampoline == null ? null : trampoline.environment();
    }
}
