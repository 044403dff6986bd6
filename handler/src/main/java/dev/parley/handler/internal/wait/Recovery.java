package dev.parley.handler.internal.wait;

import dev.parley.handler.internal.system.Chore;
import dev.parley.handler.internal.system.SharedThreads;
import dev.parley.handler.internal.system.SharedTimer;
import dev.parley.handler.internal.system.Workers;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Takes over a wake-up or a turn that a full heap or a full stack has cut short, and has a worker try it again. Handing
 * one in needs no memory and next to no stack. If not even the timer can be told, the next thread that waits tells it.
 *
 * <p>Invariant: the class's monitor guards the pending work.
 */
public final class Recovery {
    private static final long PAUSE_MILLIS = 10;
    private static final long PATIENCE_NANOS = 5_000_000_000L;
    private static final Chore RETRIES = new Chore(PAUSE_MILLIS, Recovery::retryAll);

    private static @Nullable Runnable[] pending = new Runnable[1024];

    /** May be read without the monitor. */
    private static volatile int count;

    private Recovery() {}

    /** Loads what a recovery needs. Merely naming a class for the first time takes heap and stack. */
    static void prepare() {
        load(OutOfMemoryError.class, StackOverflowError.class, InternalError.class, LockSupport.class, System.class);
        load(Failures.class, Stops.class, UnheardFailure.class, SharedTimer.class, Workers.class, Workers.Job.class);
        load(SharedThreads.class, StackRoom.class);
    }

    /** Initialises classes now. One that fails to, for lack of heap or stack, can never be used. */
    public static void load(Class<?>... types) {
        for (Class<?> type : types) {
            try {
                Class.forName(type.getName(), true, type.getClassLoader());
            } catch (ClassNotFoundException impossible) {
                throw new AssertionError(impossible);
            }
        }
    }

    /** Tells whether a failure comes from a lack of heap or stack, and so may not come again. */
    public static boolean isPassing(Throwable failure) {
        return isOutOfMemory(failure) || unwrapped(failure) instanceof StackOverflowError;
    }

    /** Tells whether a failure comes from a lack of heap. */
    public static boolean isOutOfMemory(Throwable failure) {
        return unwrapped(failure) instanceof OutOfMemoryError;
    }

    /** Has the work run later, on a fresh stack. While the heap is full this may take some seconds. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    static void retry(Runnable work) {
        boolean kept = false;
        try {
            for (long start = 0; start == 0 || System.nanoTime() - start < PATIENCE_NANOS; SharedThreads.pause()) {
                try {
                    synchronized (Recovery.class) {
                        if (!kept) {
                            pending = count < pending.length ? pending : Arrays.copyOf(pending, 2 * count);
                            pending[count++] = work;
                            kept = true;
                        }
                    }
                    RETRIES.start();
                    return;
                } catch (OutOfMemoryError stillFull) {
                    start = start == 0 ? System.nanoTime() : start;
                }
            }
        } catch (StackOverflowError ignored) {
            // The next thread that waits goes on from here.
        }
    }

    /** Runs a wake-up. One that throws for lack of heap or stack must be fit to run again. */
    public static void runOrRetry(Runnable work) {
        try {
            work.run();
        } catch (OutOfMemoryError | StackOverflowError passing) {
            retry(work);
        }
    }

    /** Tells the timer of any work that it could not be told of before. */
    static void resume() {
        if (count > 0) {
            try {
                RETRIES.start();
            } catch (OutOfMemoryError | StackOverflowError ignored) {
                // So does the next.
            }
        }
    }

    @SuppressWarnings({"NonAtomicVolatileUpdate", "NullAway"}) // The slots below the count are full.
    private static synchronized boolean retryAll() {
        while (count > 0) {
            Runnable work = pending[count - 1];
            Workers.execute(() -> runOrRetry(work));
            pending[--count] = null;
        }
        return false;
    }

    /** The JDK wraps an error that strikes while it links a lambda. */
    private static @Nullable Throwable unwrapped(Throwable failure) {
        return failure instanceof InternalError ? failure.getCause() : failure;
    }
}
