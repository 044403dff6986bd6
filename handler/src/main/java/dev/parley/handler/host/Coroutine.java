package dev.parley.handler.host;

import dev.parley.handler.Strand;
import dev.parley.handler.internal.install.Installation;
import dev.parley.handler.internal.wait.Checks;
import dev.parley.handler.internal.wait.Failures;
import dev.parley.handler.internal.wait.SystemEnvironment;
import dev.parley.handler.internal.wait.ThreadRecord;
import dev.parley.handler.internal.wait.Wait;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A virtual thread that runs only while its resumer waits. Plain blocking I/O in one stalls its host.
 *
 * <p>Interrupting a paused coroutine settles the wait that it is parked in and so wakes its host; it does not run it.
 */
public final class Coroutine implements AutoCloseable {
    // Invariants:
    // - `pausedIn` is non-null exactly while the coroutine is paused or new. Whoever swaps it out has the sole right to
    //   run the coroutine, and hands it the Return on which the resumer waits.
    // - A Return is held by one running coroutine at a time, and is resumed once.
    // - The plain fields are guarded by control itself: each pass of it resumes a Wait, which orders them.

    private final ThreadRecord record;
    private final Runnable onAbandon;
    private final AtomicReference<@Nullable Wait> pausedIn = new AtomicReference<>(new Wait());

    private Return back = new Return(null);
    private @Nullable Coroutine successor;
    private boolean started;
    private boolean closing;

    Coroutine(@Nullable Installation under, @Nullable String name, Body body, Runnable onAbandon) {
        Thread thread = SystemEnvironment.newThread(() -> main(body));
        thread.setName(name != null ? name : "coroutine-" + thread.threadId());
        ThreadRecord maker = ThreadRecord.current();
        this.record = under != null
                ? under.child(thread, this)
                : ThreadRecord.ofCoroutine(thread, this, maker.host(), maker.sourceGroup());
        this.onAbandon = onAbandon;
    }

    /**
     * Finds the coroutine that is calling.
     *
     * @return the current coroutine
     * @throws IllegalStateException on a plain thread
     */
    public static Coroutine current() {
        Coroutine current = of(ThreadRecord.current());
        if (current == null) {
            throw new IllegalStateException(Thread.currentThread()
                    + " is not a coroutine. Run this code under Host.create, or ask Coroutine.inside() first.");
        }
        return current;
    }

    /** {@return whether the caller is a coroutine, as a handler's {@code canPark} often needs to know} */
    public static boolean inside() {
        return of(ThreadRecord.current()) != null;
    }

    /**
     * Returns control to the resumer, until this coroutine is resumed again. An interrupt stays set.
     *
     * @throws CancellationException if the coroutine is being closed
     * @throws IllegalStateException on a plain thread
     */
    public static void pause() {
        current().yieldTo(null);
    }

    /**
     * Pauses this coroutine and runs another in its place, without a trip through the resumer. The resumer's
     * {@link #resume} returns when the last of such a chain pauses or ends.
     *
     * @param next a paused or new coroutine
     * @throws CancellationException if this coroutine is being closed
     * @throws IllegalStateException on a plain thread, or if {@code next} is running or done
     */
    public static void transferTo(Coroutine next) {
        current().yieldTo(Checks.notNull(next, "transferTo", "next coroutine"));
    }

    /**
     * Names the coroutine that runs in this one's place once its body has returned. If the body throws, the resumer
     * gets the failure and {@code next} stays paused.
     *
     * @param next a coroutine that will then be paused or new
     * @throws IllegalStateException on a plain thread
     */
    public static void transferOnReturn(Coroutine next) {
        current().successor = Checks.notNull(next, "transferOnReturn", "next coroutine");
    }

    /** {@return whether the caller is this coroutine, or one that it is resuming, at any depth} */
    public boolean holdsCaller() {
        Coroutine each = of(ThreadRecord.current());
        while (each != null && each != this) {
            each = each.back.resumer;
        }
        return each != null;
    }

    /**
     * Pauses this coroutine together with those that it is resuming, as {@link #pause} and {@link #transferTo} do for
     * the caller alone.
     *
     * @param next a paused or new coroutine to run in its place, or null to return control to its resumer
     * @throws CancellationException if this coroutine is being closed
     * @throws IllegalStateException unless it {@linkplain #holdsCaller holds the caller}, or if {@code next} is running
     *     or done
     */
    public void yieldTo(@Nullable Coroutine next) {
        if (!holdsCaller()) {
            throw new IllegalStateException("Cannot pause " + this + " from outside it. Ask holdsCaller() first.");
        }
        refuseIfClosing();
        Wait theirs = next == null ? null : next.takePause("transferTo");
        // Read before the pause is published: from then on another thread may resume this coroutine.
        Return resumer = back;
        Wait mine = new Wait();
        pausedIn.set(mine);
        passControl(next, theirs, resumer);
        ThreadRecord.current().block(mine, true);
        refuseIfClosing();
    }

    /**
     * Runs the coroutine until it pauses or ends, and rethrows what its body threw; a checked exception comes as the
     * cause of a {@link java.util.concurrent.CompletionException}. An interrupt of the caller stays set.
     *
     * @throws IllegalStateException if the coroutine is running or done
     */
    public void resume() {
        runAndWait(takePause("resume"));
    }

    /** {@return whether its body has returned or thrown, or it was closed before it ran} */
    public boolean done() {
        return record.isFinished();
    }

    /** {@return the virtual thread behind the coroutine, to interrupt it or to read its name and stack} */
    public Thread thread() {
        return record.thread();
    }

    /** {@return what {@link Strand#current} gives inside the coroutine} */
    public Strand strand() {
        return record;
    }

    /**
     * Unwinds the coroutine: its pause and its later waits throw {@link CancellationException}, and it runs to its end.
     * Any other exception from its body is rethrown. One that has not started never will. Closing twice is harmless.
     *
     * @throws IllegalStateException if the coroutine is running
     */
    @Override
    public void close() {
        if (done()) {
            return;
        }
        Wait next = takePause("close");
        closing = true;
        if (started) {
            record.unwind();
            runAndWait(next);
        } else {
            record.finish();
            onAbandon.run();
        }
    }

    @Override
    public String toString() {
        return "coroutine '" + thread().getName() + "'";
    }

    private static @Nullable Coroutine of(ThreadRecord record) {
        return (Coroutine) record.coroutine();
    }

    private Wait takePause(String operation) {
        Wait next = pausedIn.getAndSet(null);
        if (next == null) {
            throw new IllegalStateException("Cannot " + operation + " " + this + ": it is "
                    + (done() ? "done. Check done() first." : "running. Wait until it pauses."));
        }
        return next;
    }

    private void runAndWait(Wait next) {
        ThreadRecord caller = ThreadRecord.current();
        Return mine = new Return(of(caller));
        run(next, mine);
        caller.block(mine, false);
        if (mine.failure != null) {
            throw Failures.unchecked(mine.failure);
        }
    }

    private void run(Wait next, Return resumer) {
        back = resumer;
        if (started) {
            next.resume();
        } else {
            started = true;
            thread().start();
        }
    }

    private static void passControl(@Nullable Coroutine next, @Nullable Wait theirs, Return resumer) {
        if (next == null || theirs == null) {
            resumer.resume();
        } else {
            next.run(theirs, resumer);
        }
    }

    private void refuseIfClosing() {
        if (closing) {
            throw new CancellationException(this + " was closed");
        }
    }

    private void main(Body body) {
        record.bind();
        Wait theirs = null;
        try {
            body.run();
            theirs = successor == null ? null : successor.takePause("transferOnReturn");
        } catch (Throwable failure) {
            boolean unwoundAsTold = failure instanceof CancellationException && record.isUnwinding();
            back.failure = unwoundAsTold ? null : failure;
        }
        Coroutine next = successor;
        successor = null;
        record.finish();
        passControl(next, theirs, back);
    }

    /** What a coroutine runs. */
    @FunctionalInterface
    public interface Body {
        /**
         * Runs the body.
         *
         * @throws Exception anything, which reaches the resumer
         */
        void run() throws Exception;
    }

    /** The resumer's wait. Its failure is written before it is resumed. */
    private static final class Return extends Wait {
        private final @Nullable Coroutine resumer;
        private @Nullable Throwable failure;

        Return(@Nullable Coroutine resumer) {
            this.resumer = resumer;
        }
    }
}
