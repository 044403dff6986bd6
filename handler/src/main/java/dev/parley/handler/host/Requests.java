package dev.parley.handler.host;

import dev.parley.handler.ContextHook;
import dev.parley.handler.Resume;
import dev.parley.handler.Suspension;
import dev.parley.handler.internal.wait.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Functions that wait to be run by a frame host's loop.
 *
 * <p>Invariants: the monitor guards the fields. The loop and a caller who gives up race for a request's flag, so a
 * function that has run always has its result delivered.
 */
final class Requests {
    private final String operation;
    private List<Request<?>> pending = new ArrayList<>();
    private boolean closed;

    Requests(String operation) {
        this.operation = operation;
    }

    /** Runs the function now, and gives what yields its result or throws its failure. */
    static <T extends @Nullable Object> Supplier<T> attempt(Callable<T> function) {
        try {
            T result = function.call();
            return () -> result;
        } catch (Throwable failure) {
            return () -> {
                throw Failures.unchecked(failure);
            };
        }
    }

    /** Waits until the loop has run the function. */
    <T extends @Nullable Object> T await(Callable<T> function) throws InterruptedException {
        return Suspension.<Supplier<T>>suspend(
                        operation, (resume, context) -> add(new Request<>(function, resume))::take)
                .get();
    }

    /** Runs the functions that are waiting. Returns false if there were none. */
    boolean answer() {
        List<Request<?>> due = takeAll();
        due.forEach(Request::answer);
        return !due.isEmpty();
    }

    void close() {
        synchronized (this) {
            closed = true;
        }
        takeAll().forEach(Request::refuse);
    }

    private synchronized Request<?> add(Request<?> request) {
        if (closed) {
            throw hostClosed();
        }
        pending.add(request);
        return request;
    }

    private synchronized List<Request<?>> takeAll() {
        List<Request<?>> due = pending;
        pending = new ArrayList<>(due.size());
        return due;
    }

    private CancellationException hostClosed() {
        return new CancellationException(operation + " was cancelled: the FrameHost is closed");
    }

    private final class Request<T extends @Nullable Object> {
        private final Callable<T> function;
        private final Resume<Supplier<T>> resume;
        private final AtomicBoolean taken = new AtomicBoolean();
        private final Executor context = ContextHook.capture();

        Request(Callable<T> function, Resume<Supplier<T>> resume) {
            this.function = function;
            this.resume = resume;
        }

        boolean take() {
            return !taken.getAndSet(true);
        }

        void answer() {
            if (take()) {
                context.execute(() -> resume.resume(attempt(function)));
            }
        }

        void refuse() {
            if (take()) {
                resume.resume(() -> {
                    throw hostClosed();
                });
            }
        }
    }
}
