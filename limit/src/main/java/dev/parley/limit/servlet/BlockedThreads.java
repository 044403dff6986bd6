package dev.parley.limit.servlet;

import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.sync.IVar;
import dev.parley.limit.LimitExceededException;
import dev.parley.limit.LimitExceededException.Reason;
import dev.parley.limit.Limiter;
import dev.parley.limit.Permit;
import dev.parley.limit.serving.Permits;
import jakarta.servlet.ServletContext;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The container threads that wait in any of one application's filters. Waiters that filled the pool would wait forever
 * for async holders, so once a request has gone async, those past the bound give way. Virtual threads are in no pool,
 * and do not count. Every field is atomic.
 */
final class BlockedThreads {
    private final AtomicInteger blocked = new AtomicInteger();
    private final IVar<Unit> wentAsync = new IVar<>();

    static synchronized BlockedThreads of(ServletContext application) {
        if (application.getAttribute(BlockedThreads.class.getName()) instanceof BlockedThreads shared) {
            return shared;
        }
        BlockedThreads first = new BlockedThreads();
        application.setAttribute(BlockedThreads.class.getName(), first);
        return first;
    }

    void noteAsync() {
        wentAsync.tryPut(Unit.UNIT);
    }

    Permit await(Settings current) throws IOException {
        Limiter limiter = current.limiter();
        Event<Permit> acquire = limiter.mayLeaveUnseen().acquireEvent();
        if (Thread.currentThread().isVirtual()) {
            return Permits.await(acquire);
        }
        try {
            if (blocked.incrementAndGet() <= current.maxBlockedThreads()) {
                return Permits.await(acquire);
            }
            return Permits.await(Event.prioritize(
                    wentAsync
                            .readEvent()
                            .wrap(async -> limiter.tryAcquire()
                                    .getOrElseThrow(
                                            () -> new LimitExceededException(limiter.name(), Reason.QUEUE_FULL, null))),
                    acquire));
        } finally {
            blocked.decrementAndGet();
        }
    }
}
