package dev.parley.handler.internal.wait;

import dev.parley.handler.Environment;
import dev.parley.handler.internal.system.SharedThreads;
import dev.parley.handler.internal.system.Workers;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The failure of a task that nobody was waiting for. It goes to the uncaught-exception handler unless a joiner comes
 * for it first: within half a second, or before the JVM exits. A frame or test host keeps it, and sets its own limit.
 *
 * <p>Invariants: the class's monitor guards the static fields. Whoever removes a failure from the pending ones decides
 * whether it is reported. There is a shutdown hook whenever one is pending, and not for long afterwards.
 */
public final class UnheardFailure {
    private static final long GRACE_NANOS = 500_000_000;
    private static final Set<UnheardFailure> PENDING = new LinkedHashSet<>();
    private static @Nullable Thread hook;

    private final Thread thread = Thread.currentThread();

    /** Found now, since a thread that has ended has none. */
    private final Thread.UncaughtExceptionHandler handler = thread.getUncaughtExceptionHandler();

    private final Environment host = ThreadRecord.current().environment();
    private final Throwable failure;

    /** An environment whose host may keep its tasks' failures until it chooses to throw them. */
    public interface Keeper {
        /** Keeps a failure. Returns false if this host does not, or has closed. */
        boolean keep(Throwable failure);

        /** Forgets a failure, because a joiner has heard of it after all. */
        void retract(Throwable failure);
    }

    /** Notes a failure of the calling thread. Nothing comes of it until it is {@linkplain #post posted}. */
    public UnheardFailure(Throwable failure) {
        this.failure = failure;
    }

    /** Reports every pending failure now. */
    public static void reportAll() {
        List<UnheardFailure> all;
        synchronized (UnheardFailure.class) {
            all = List.copyOf(PENDING);
        }
        all.forEach(UnheardFailure::reportNow);
    }

    /** Starts the wait for a joiner. */
    public void post() {
        if (!(host instanceof Keeper keeper && keeper.keep(failure)) && !hold()) {
            SharedThreads.report(failure, thread, handler);
        }
    }

    /** Forgets the failure, because a joiner has heard of it after all. */
    public void retract() {
        if (host instanceof Keeper keeper) {
            keeper.retract(failure);
        }
        take();
    }

    /** Reports the failure if it is still pending. */
    public void reportNow() {
        if (take()) {
            SharedThreads.report(failure, thread, handler);
        }
    }

    /** Returns false if the JVM is exiting already. */
    private boolean hold() {
        synchronized (UnheardFailure.class) {
            if (hook == null) {
                Thread fresh = SharedThreads.unstarted("parley-last-reports", UnheardFailure::reportAll);
                try {
                    Runtime.getRuntime().addShutdownHook(fresh);
                } catch (IllegalStateException exiting) {
                    return false;
                }
                hook = fresh;
            } else if (hook.getState() != Thread.State.NEW) {
                return false;
            }
            Workers.schedule(GRACE_NANOS, this::expire);
            PENDING.add(this);
            return true;
        }
    }

    private boolean take() {
        synchronized (UnheardFailure.class) {
            return PENDING.remove(this);
        }
    }

    private void expire() {
        reportNow();
        synchronized (UnheardFailure.class) {
            try {
                if (hook != null && PENDING.isEmpty()) {
                    Runtime.getRuntime().removeShutdownHook(hook);
                    hook = null;
                }
            } catch (IllegalStateException ignored) {
                // The JVM is exiting, and the hook is running.
            }
        }
    }
}
