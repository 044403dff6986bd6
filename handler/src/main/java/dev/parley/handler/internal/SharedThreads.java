package dev.parley.handler.internal;

/**
 * Makes the threads that the whole JVM shares. They are platform threads, so they run while every carrier is busy, and
 * they end when idle.
 *
 * <p>They do not use the JDK's executors. A caller whose stack overflows just as it takes such an executor's lock keeps
 * that lock for ever, and would stop every timer; a monitor is always let go.
 */
final class SharedThreads {
    static final long IDLE_MILLIS = 500;

    private SharedThreads() {}

    /** Makes a thread that takes no thread-local, class loader, group or priority from whoever happens to need it. */
    static Thread unstarted(String name, Runnable body) {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread thread = new Thread(root, body, name, 0, false);
        thread.setPriority(Thread.NORM_PRIORITY);
        thread.setDaemon(true);
        return thread;
    }
}
