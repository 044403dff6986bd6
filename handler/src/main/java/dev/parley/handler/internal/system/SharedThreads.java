package dev.parley.handler.internal.system;

import java.util.concurrent.locks.LockSupport;

/**
 * Makes the threads that the whole JVM shares. They are platform threads, so they run while every carrier is busy, and
 * they end when idle.
 *
 * <p>They do not use the JDK's executors. A caller whose stack overflows just as it takes such an executor's lock keeps
 * that lock for ever, and would stop every timer; a monitor is always let go.
 */
public final class SharedThreads {
    static final long IDLE_MILLIS = 500;

    private static final long PAUSE_NANOS = 10_000_000;

    private SharedThreads() {}

    /** Gives a full heap a moment to clear. A virtual thread goes straight on: the JDK may lose one that sleeps now. */
    public static void pause() {
        if (!Thread.currentThread().isVirtual()) {
            LockSupport.parkNanos(PAUSE_NANOS);
        }
    }

    /** Hands a thread's uncaught-exception handler a failure that has nobody to be thrown at. */
    @SuppressWarnings("CatchAndPrintStackTrace") // Nothing else is left to tell, and the caller must go on.
    public static void report(Throwable failure, Thread thread, Thread.UncaughtExceptionHandler handler) {
        try {
            handler.uncaughtException(thread, failure);
        } catch (OutOfMemoryError | StackOverflowError ignored) {
            // There is no room to print that either.
        } catch (Throwable fromHandler) {
            fromHandler.printStackTrace();
        }
    }

    /** Does the same for the calling thread. */
    public static void report(Throwable failure) {
        Thread thread = Thread.currentThread();
        report(failure, thread, thread.getUncaughtExceptionHandler());
    }

    /** Makes a thread that takes no thread-local, class loader, group or priority from whoever happens to need it. */
    public static Thread unstarted(String name, Runnable body) {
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
