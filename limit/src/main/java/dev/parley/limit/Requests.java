package dev.parley.limit;

import dev.parley.events.Event;
import dev.parley.events.Sender;
import dev.parley.events.Unit;
import dev.parley.limit.LimitExceededException.Reason;
import org.jspecify.annotations.Nullable;

/** The sending end of a limiter's line. Sending never waits: the request is answered, or joins the line. */
final class Requests implements Sender<Request> {
    private final LimiterCore core;

    Requests(LimiterCore core) {
        this.core = core;
    }

    @Override
    public void send(Request request) {
        boolean mayWait = request.reply().offer().mayWait();
        Request refused = request;
        Reason reason = null;
        boolean entered = false;
        core.lock(request.since);
        try {
            if (core.closed || core.places.canNeverFit(request.terms)) {
                reason = core.closed ? Reason.CLOSED : Reason.TOO_HEAVY;
            } else if (core.isOpenTo(request)) {
                core.choose(request);
                entered = core.confirm(request);
            } else if (core.settings.overLimit() == OverLimit.KILL_NEW) {
                reason = Reason.FULL;
            } else if (mayWait) {
                core.enqueue(request);
                if (core.waiting() > core.settings.maxWaiting()) {
                    refused = core.line.leastUrgent();
                    reason = Reason.QUEUE_FULL;
                    core.remove(refused);
                }
            }
        } finally {
            core.unlock(entered ? request : null);
        }
        if (reason != null) {
            refused.refuse(reason);
        }
    }

    @Override
    public boolean trySend(Request request) {
        send(request);
        return true;
    }

    @Override
    public Event<Unit> sendEvent(Request request) {
        return Event.always(Unit.UNIT).onCommit(unit -> send(request));
    }

    /** Answers a request that has been chosen, or taken out of the line for a reason. */
    void answer(Request request, @Nullable Reason refusal) {
        if (refusal != null) {
            request.refuse(refusal);
            return;
        }
        core.lock(0);
        core.unlock(core.confirm(request) ? request : null);
    }

    /** Takes back a request whose caller has gone. */
    void withdraw(Request request) {
        core.lock(0);
        core.remove(request);
        core.unlock();
    }

    /** Refuses the waiters, and all who come later. */
    @Override
    public void close() {
        while (true) {
            core.lock(0);
            core.closed = true;
            Request waiter = core.waiting() == 0 ? null : core.line.leastUrgent();
            if (waiter != null) {
                core.remove(waiter);
            }
            core.unlock();
            if (waiter == null) {
                return;
            }
            waiter.refuse(Reason.CLOSED);
        }
    }

    @Override
    public void fail(Throwable cause) {
        core.failure = cause;
        close();
    }
}
