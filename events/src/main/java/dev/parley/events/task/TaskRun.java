package dev.parley.events.task;

import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.internal.plan.Failure;
import dev.parley.events.internal.primitive.Latch;
import dev.parley.handler.Suspension;
import dev.parley.handler.internal.wait.Abandonable;
import dev.parley.handler.internal.wait.Cancellation;
import dev.parley.handler.internal.wait.CapturedContext;
import dev.parley.handler.internal.wait.Failures;
import dev.parley.handler.internal.wait.Recovery;
import dev.parley.handler.internal.wait.StackRoom;
import dev.parley.handler.internal.wait.Stops;
import dev.parley.handler.internal.wait.ThreadRecord;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The one run of a task's body. It is its own ending, so that a waiting task holds little memory.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>{@link #mark} writes {@code cancellation} and then reads {@code record}; the body does the reverse before it
 *       starts. So one of them sees the other.
 *   <li>Each step of the end may be taken twice, so that it can be tried again after a full heap.
 * </ul>
 *
 * @param <T> its result
 */
class TaskRun<T> extends Ending<T> implements Abandonable, Cancellation.Target {
    private final @Nullable ScopeCore scope;

    /** Set before the task starts, and cleared by it, as is the next. */
    private @Nullable Callable<? extends T> body;

    private @Nullable Executor context;

    /** Set while the body runs, by the task itself. */
    private volatile @Nullable ThreadRecord record;

    /** Set by anyone. */
    private volatile @Nullable Cancellation cancellation;

    /** The cancellation that this task's failure makes of its scope. Written before its outcome is set. */
    private @Nullable Cancellation failing;

    /** The sibling whose failure this task had after that had cancelled it. Confined to the task. */
    private @Nullable TaskRun<?> failedSibling;

    /** Made when the task first asks for it. Confined to the task. */
    private @Nullable Latch<Unit> aborted;

    TaskRun(String name, @Nullable ScopeCore scope) {
        super(name);
        this.scope = scope;
    }

    /** Starts the code. However it ends, even unrun, the outcome is set. */
    final void start(Callable<? extends T> code) {
        StackRoom.require();
        body = code;
        context = CapturedContext.ofCaller();
        if (scope == null) {
            Suspension.environment().start(name(), this);
        } else {
            scope.start(this);
        }
    }

    @Override
    public final void run() {
        Executor spawners = context;
        context = null;
        if (spawners == null) {
            perform();
        } else {
            spawners.execute(this::perform);
        }
    }

    @Override
    public final void abandon() {
        end(new Outcome.Cancelled<>());
    }

    final void cancel() {
        Cancellation.cancel(this);
    }

    @Override
    public final void mark(Cancellation by) {
        if (cancellation == null) {
            cancellation = by;
        }
        ThreadRecord running = record;
        if (running != null) {
            by.add(running.cancelState());
        }
    }

    final Event<Unit> abortedEvent() {
        aborted = aborted != null ? aborted : new Latch<>("failure or cancellation of " + subject());
        return aborted;
    }

    final boolean isCaller() {
        return record == ThreadRecord.current();
    }

    @Override
    String kind() {
        return "task";
    }

    /** Runs the task's own clean-up, and gives the outcome that then stands. */
    Outcome<T> cleanUp(Outcome<T> outcome) {
        return outcome;
    }

    /** Tells whether {@link #closeChannels} has anything to do. */
    boolean hasChannels() {
        return false;
    }

    /** Ends the channels that end with the task. */
    void closeChannels(Outcome<T> outcome) {}

    /** Is called last. */
    void ended() {}

    /** Ends the task. */
    final void end(Outcome<T> ofBody) {
        body = null;
        Outcome<T> outcome = cleanUp(ofBody);
        if (outcome instanceof Outcome.Failed<T>(Throwable failure)) {
            Stops.noteFailure(failure);
            if (scope != null && scope.keep(this, failure)) {
                failScope(scope, outcome, failure);
            } else {
                reportUnlessHeard(failure);
                announce(outcome);
                postReport();
            }
        } else {
            announce(outcome);
        }
        ended();
        if (failedSibling != null) {
            failedSibling.heededBySibling(!(outcome instanceof Outcome.Cancelled<T>));
        }
        if (scope != null) {
            scope.leave(this);
        }
    }

    /** Gives an outcome's value, or throws what stands in its place. */
    final T result(Outcome<T> outcome) throws Exception {
        return switch (hear(outcome)) {
            case Outcome.Success<T>(T value) -> value;
            case Outcome.Failed<T>(Throwable cause) ->
                throw Failure.foreign(awaitedHere(cause)) instanceof Exception exception
                        ? exception
                        : Failures.unchecked(cause);
            case Outcome.Cancelled<T>() -> {
                throwScopesFailure();
                throw new CancellationException(subject() + " was cancelled, and so has no result");
            }
        };
    }

    /** Is called by a wait that finds this task gone. If it is the scope's owner's, the reason is thrown from here. */
    final void throwScopesFailure() {
        if (scope != null) {
            scope.throwAtOwner();
        }
    }

    /** A task that this failure has cancelled may be stopped before it can tell anyone, so its end decides. */
    @Override
    final void heardByCaller() {
        ThreadRecord caller = ThreadRecord.current();
        if (failing == null || caller.threadless() || !caller.isCancelled()) {
            wasHeeded(true);
        } else if (caller.cancelState().task() instanceof TaskRun<?> hearer
                && hearer.scope == scope
                && (hearer.failedSibling == null || hearer.failedSibling == this)) {
            hearer.failedSibling = this;
        } else {
            heededBySibling(false);
        }
    }

    private void heededBySibling(boolean hadChance) {
        wasHeeded(hadChance);
        if (!hadChance && scope != null) {
            scope.alertOwner();
        }
    }

    @Override
    protected final void beforeWaking(int committed) {
        super.beforeWaking(committed);
        if (failing != null) {
            failing.release();
        }
    }

    @SuppressWarnings("NullAway") // It has been started.
    private void perform() {
        ThreadRecord self = null;
        T value = null;
        Throwable thrown = null;
        boolean begun = false;
        try {
            self = ThreadRecord.current();
            self.cancelState().runs(this);
            record = self;
            begun = cancellation == null && !self.isUnwinding();
            value = begun ? body.call() : null;
        } catch (Throwable failure) {
            thrown = failure;
        }
        record = null;
        if (self != null) {
            self.cancelState().runs(null);
        }
        while (true) {
            try {
                end(outcome(begun, value, thrown, self != null && self.isUnwinding()));
                return;
            } catch (Error error) {
                if (!Recovery.isOutOfMemory(error)) {
                    throw error;
                }
            }
        }
    }

    private Outcome<T> outcome(boolean begun, T value, @Nullable Throwable thrown, boolean unwinding) {
        Cancellation by = cancellation;
        if (by != null) {
            by.awaitRelease();
        }
        if (thrown != null) {
            return outcomeOf(thrown, by != null || unwinding);
        }
        return begun ? new Outcome.Success<>(value) : new Outcome.Cancelled<>();
    }

    private void announce(Outcome<T> outcome) {
        if (aborted != null && !(outcome instanceof Outcome.Success<T>)) {
            aborted.set(Unit.UNIT);
        }
        closeChannels(outcome);
        set(outcome);
    }

    /** Cancels the siblings before anybody learns of the failure, and wakes them after its watchers have it. */
    private void failScope(ScopeCore own, Outcome<T> outcome, Throwable failure) {
        Cancellation siblings = new Cancellation(this);
        try {
            siblings.mark(own);
            failing = siblings;
            if (hasChannels() || aborted != null) {
                // Either may run user's code, for which no task should be kept waiting.
                siblings.release();
            }
            announce(outcome);
            own.alertOwner(this, failure);
        } finally {
            siblings.interrupt();
        }
    }
}
