package dev.parley.handler.internal.wait;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The scopes that one thread has open. Its cancellation goes down into them, and their failures come up into its waits.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>The monitor guards the collections. Lock order: a thread's {@link CancelState}, this, and then a
 *       scope's failures.
 *   <li>The owner writes {@code waiting} and then reads {@code anyFailed}; {@link #alert} comes after the write of
 *       that, and reads {@code waiting}. So one of them ends the wait.
 *   <li>A wait is {@code waiting} only once all its offers are out, so one that is ready goes first.
 * </ul>
 */
public final class OpenScopes {
    private final CancelState owner;

    /** Each scope, with the number of shields inside which it was opened. */
    private final Map<Member, Integer> open = new LinkedHashMap<>();

    private final Set<Member> failed = new LinkedHashSet<>();

    /** Whether {@code failed} has any. Written under the monitor. */
    private volatile boolean anyFailed;

    /** Written by the owner. */
    private volatile @Nullable Wait waiting;

    /** The scope for which a wait is being ended. Written before that, and taken by the owner. */
    private volatile @Nullable Member alerting;

    /** A scope, as its owner's thread sees it. */
    public interface Member extends Cancellation.Target {
        /** Tells whether it has a failure that nobody has heard, and that should end this wait. */
        boolean hasFailureFor(Wait wait);

        /** Gives what to throw at the owner for that failure. An error is thrown from here. */
        RuntimeException takeFailure();

        /** Throws a failure that is the likely reason why a channel was closed, or failed with this cause. */
        void throwReasonFor(@Nullable Throwable cause);

        /** Is told that a failure, of this scope or not, has reached the owner. */
        void ownerHeard(Throwable failure);
    }

    OpenScopes(CancelState owner) {
        this.owner = owner;
    }

    /** Adds a scope that the owner has just opened, and cancels it if the owner is cancelled. */
    public void add(Member scope) {
        synchronized (this) {
            open.put(scope, owner.shields());
        }
        if (owner.inForce() != null) {
            Cancellation.cancel(scope);
        }
    }

    /** Forgets a scope that has closed. */
    public synchronized void remove(Member scope) {
        open.remove(scope);
        failed.remove(scope);
        anyFailed = !failed.isEmpty();
    }

    /** Notes that a scope has a failure. */
    public synchronized void noteFailure(Member scope) {
        if (open.containsKey(scope)) {
            failed.add(scope);
            anyFailed = true;
        }
    }

    /** Ends the owner's wait if there is a failure for it. */
    public void alert() {
        Wait wait = waiting;
        if (wait == null || !anyFailed) {
            return;
        }
        for (Member scope : failedInReach()) {
            if (scope.hasFailureFor(wait)) {
                alerting = scope;
                wait.abort(Wait.ALERTED);
                return;
            }
        }
    }

    /** Is called by the owner as it meets a channel that was closed, or failed with this cause. Throws the reason. */
    public void throwReasonFor(@Nullable Throwable cause) {
        for (Member scope : anyFailed ? failedInReach() : List.<Member>of()) {
            scope.throwReasonFor(cause);
        }
    }

    /** Tells the scopes that a failure has reached the owner, so that none throws it again as it closes. */
    public synchronized void heard(Throwable failure) {
        open.keySet().forEach(scope -> scope.ownerHeard(failure));
    }

    /** Notes the owner's wait, or that it has none, and gives what was noted before. */
    @Nullable
    Wait swapWait(@Nullable Wait wait) {
        Wait outer = waiting;
        waiting = wait;
        alert();
        return outer;
    }

    /** Gives what the owner throws for a wait that {@link #alert} has ended. */
    @SuppressWarnings("NullAway") // It was written before the wait ended.
    RuntimeException takeAlert() {
        Member scope = alerting;
        alerting = null;
        return scope.takeFailure();
    }

    /** A scope that was opened inside a shield is out of reach. */
    synchronized void mark(Cancellation by) {
        open.forEach((scope, shields) -> {
            if (shields == 0) {
                by.add(scope);
            }
        });
    }

    /** A shield holds off the failures of the scopes that were opened outside it. */
    private synchronized List<Member> failedInReach() {
        return failed.stream()
                .filter(scope -> open.getOrDefault(scope, 0) >= owner.shields())
                .toList();
    }
}
