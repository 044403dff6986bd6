package dev.parley.events.task;

import dev.parley.events.ChannelClosedException;
import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.internal.primitive.Latch;
import dev.parley.handler.Environment;
import dev.parley.handler.Suspension;
import dev.parley.handler.internal.wait.Cancellation;
import dev.parley.handler.internal.wait.Failures;
import dev.parley.handler.internal.wait.OpenScopes;
import dev.parley.handler.internal.wait.Stops;
import dev.parley.handler.internal.wait.ThreadRecord;
import dev.parley.handler.internal.wait.Wait;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * A scope as its tasks and its owner's thread see it: who runs, whether it is cancelled, and what has failed.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>The monitor guards the mutable fields, and nothing is woken or started under it.
 *   <li>{@code idle} is non-null exactly while a task runs. A task leaves only after its own ending is set, so whoever
 *       has joined the scope finds every task done.
 *   <li>A failure is kept until it is thrown. After closing, or if the tasks are independent, it is reported instead.
 * </ul>
 */
final class ScopeCore implements OpenScopes.Member {
    private final Environment environment = Suspension.environment();
    private final ThreadRecord opener = ThreadRecord.current();

    /** Null if the scope was opened on a borrowed thread, and so has no owner. */
    private final @Nullable OpenScopes owner = opener.threadless() ? null : opener.scopes();

    private final boolean independent;
    private final Set<TaskRun<?>> running = new LinkedHashSet<>();
    private final ScopeFailures failures = new ScopeFailures();

    /** May be read without the monitor. */
    private volatile @Nullable Latch<Unit> idle;

    private @Nullable Cancellation cancellation;
    private boolean closed;

    private ScopeCore(boolean independent) {
        this.independent = independent;
    }

    static ScopeCore open(boolean independent) {
        ScopeCore scope = new ScopeCore(independent);
        if (scope.owner != null) {
            scope.owner.add(scope);
        }
        return scope;
    }

    Thread opener() {
        return opener.thread();
    }

    void start(TaskRun<?> task) {
        admit(task);
        try {
            environment.start(task.name(), task);
        } catch (Throwable notStarted) {
            task.abandon();
            throw notStarted;
        }
    }

    void leave(TaskRun<?> task) {
        Latch<Unit> reached = null;
        synchronized (this) {
            running.remove(task);
            if (running.isEmpty()) {
                reached = idle;
                idle = null;
            }
        }
        if (reached != null) {
            reached.set(Unit.UNIT);
        }
    }

    /** Takes charge of a task's failure. Returns false if the task must report it itself. */
    boolean keep(TaskRun<?> task, Throwable failure) {
        synchronized (this) {
            if (closed || independent) {
                return false;
            }
            failures.add(task, failure);
        }
        if (owner != null) {
            owner.noteFailure(this);
        }
        return true;
    }

    /** Throws the failure in the owner's wait, unless one of the task's watchers has had it. */
    void alertOwner(TaskRun<?> task, Throwable failure) {
        failures.announced(task, failure);
        alertOwner();
    }

    void alertOwner() {
        if (owner != null) {
            owner.alert();
        }
    }

    /** Throws any failure that the owner has not had, if that is the caller. */
    void throwAtOwner() {
        if (isCallerOwner()) {
            throwInOtherWait(failures.takeNewToOwner());
        }
    }

    void throwAll() {
        throwIfAny(failures.takeAll());
    }

    @Override
    public synchronized void mark(Cancellation by) {
        if (cancellation == null || !cancellation.covers(by)) {
            cancellation = by;
            running.forEach(by::add);
        }
    }

    @Override
    public boolean hasFailureFor(Wait wait) {
        // A join throws the failure too, and waits for the rest of them first.
        Latch<Unit> end = idle;
        return failures.hasUnheard() && (end == null || !wait.awaits(end));
    }

    @Override
    public void throwReasonFor(@Nullable Throwable cause) {
        if (cause == null) {
            throwInOtherWait(failures.takeUnheard());
        } else if (cause instanceof CancellationException || failures.explain(cause)) {
            throwInOtherWait(failures.takeNewToOwner());
        }
    }

    @Override
    @SuppressWarnings("NullAway") // There is a failure, though somebody may have heard it just now.
    public RuntimeException takeFailure() {
        Throwable unheard = failures.takeUnheard();
        return forOtherWait(unheard != null ? unheard : failures.takeAll());
    }

    @Override
    public void ownerHeard(Throwable failure) {
        if (!independent) {
            failures.ownerHeard(failure);
        }
    }

    synchronized Event<Unit> idleEvent() {
        return idle == null ? Event.always(Unit.UNIT) : idle;
    }

    synchronized boolean isClosed() {
        return closed;
    }

    synchronized boolean holdsCaller() {
        return Thread.currentThread() != opener() && running.stream().anyMatch(TaskRun::isCaller);
    }

    /** Lets no more tasks in, and gives any failure that nobody has heard. */
    @Nullable
    Throwable close() {
        synchronized (this) {
            closed = true;
        }
        if (owner != null) {
            owner.remove(this);
        }
        return failures.takeForClose();
    }

    void throwIfAny(@Nullable Throwable failure) {
        if (failure != null) {
            throw toThrow(failure);
        }
    }

    private void throwInOtherWait(@Nullable Throwable failure) {
        if (failure != null) {
            throw forOtherWait(failure);
        }
    }

    /** A task that met some closed channel must not pass for the end of the channel that the owner is reading. */
    private static RuntimeException forOtherWait(Throwable failure) {
        RuntimeException thrown = toThrow(failure);
        return thrown instanceof ChannelClosedException ? new CompletionException(thrown) : thrown;
    }

    private static RuntimeException toThrow(Throwable failure) {
        OpenScopes callers = ThreadRecord.current().ownScopes();
        if (callers != null) {
            callers.heard(failure);
        }
        Stops.noteFromScope(failure);
        RuntimeException thrown = Failures.unchecked(failure);
        Stops.noteFromScope(thrown);
        return thrown;
    }

    private boolean isCallerOwner() {
        return owner != null && owner == ThreadRecord.current().ownScopes();
    }

    private synchronized void admit(TaskRun<?> task) {
        if (closed) {
            throw new IllegalStateException("Cannot spawn " + task.subject() + ": its scope is closed. Open another.");
        }
        if (cancellation != null) {
            task.mark(cancellation);
        }
        Latch<Unit> end = idle != null ? idle : new Latch<>("end of the scope's tasks");
        running.add(task);
        idle = end;
    }
}
