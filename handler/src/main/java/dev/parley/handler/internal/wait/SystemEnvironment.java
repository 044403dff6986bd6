package dev.parley.handler.internal.wait;

import dev.parley.handler.Cancel;
import dev.parley.handler.Environment;
import dev.parley.handler.internal.system.SharedSelector;
import dev.parley.handler.internal.system.Workers;
import java.nio.channels.SelectableChannel;
import java.util.concurrent.ThreadLocalRandom;

/** The environment beneath every host. */
public final class SystemEnvironment implements Environment {
    /** The only instance. */
    public static final Environment INSTANCE = new SystemEnvironment();

    private SystemEnvironment() {}

    /** Makes a virtual thread, which inherits nothing from a thread that its maker only borrows. */
    public static Thread newThread(Runnable body) {
        return Thread.ofVirtual()
                .inheritInheritableThreadLocals(!ThreadRecord.current().isBorrowed())
                .unstarted(body);
    }

    @Override
    public void start(String name, Runnable body) {
        Thread thread = newThread(body);
        thread.setName(name);
        thread.start();
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public Cancel schedule(long delayNanos, Runnable action) {
        return Workers.schedule(delayNanos, action);
    }

    @Override
    public int nextInt(int bound) {
        return ThreadLocalRandom.current().nextInt(bound);
    }

    @Override
    public void execute(Runnable action) {
        Workers.execute(action);
    }

    /** Tells, without waiting, whether an operation on a channel is ready, or the channel closed. */
    public static boolean isReady(SelectableChannel channel, int operation) {
        return SharedSelector.isReady(channel, operation);
    }

    /** Has a worker run the action, which must be a fresh object, once that is so. */
    public static Cancel whenReady(SelectableChannel channel, int operation, Runnable action) {
        return SharedSelector.watch(channel, operation, action);
    }
}
