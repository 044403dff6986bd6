package dev.parley.handler.internal;

import dev.parley.handler.Cancel;
import dev.parley.handler.Environment;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** The environment beneath every host. Its two daemon threads start on first use. */
public final class SystemEnvironment implements Environment {
    /** The only instance. */
    public static final Environment INSTANCE = new SystemEnvironment();

    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, daemon("parley-timer"));

    /** A platform thread, so that it runs while every carrier is busy; and not the timer, which it would delay. */
    private final Executor turns = Executors.newSingleThreadExecutor(daemon("parley-turns"));

    private SystemEnvironment() {
        timer.setRemoveOnCancelPolicy(true);
    }

    @Override
    public void start(String name, Runnable body) {
        Thread.ofVirtual().name(name).start(body);
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public Cancel schedule(long delayNanos, Runnable action) {
        // Future.cancel also succeeds on a task that is running, so it cannot say who came first.
        AtomicBoolean decided = new AtomicBoolean();
        Runnable fire = () -> {
            if (!decided.getAndSet(true)) {
                Failures.runReporting(action);
            }
        };
        Future<?> future = timer.schedule(fire, delayNanos, TimeUnit.NANOSECONDS);
        return () -> {
            boolean inTime = !decided.getAndSet(true);
            future.cancel(false);
            return inTime;
        };
    }

    @Override
    public int nextInt(int bound) {
        return ThreadLocalRandom.current().nextInt(bound);
    }

    @Override
    public void execute(Runnable action) {
        turns.execute(action);
    }

    static ThreadFactory daemon(String name) {
        return Thread.ofPlatform()
                .name(name)
                .daemon()
                .inheritInheritableThreadLocals(false)
                .factory();
    }
}
