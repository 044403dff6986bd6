package dev.parley.handler.internal;

import dev.parley.handler.Cancel;
import dev.parley.handler.Environment;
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
}
