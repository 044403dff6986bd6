package dev.parley.limit.servlet;

import dev.parley.events.task.Task;
import dev.parley.limit.LimitExceededException.Reason;
import dev.parley.limit.Permit;
import dev.parley.limit.serving.Holder;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An admitted servlet request.
 *
 * <p>Invariant: a container reuses request and response after {@code onComplete}, so an eviction touches them only
 * under the lock that {@code onComplete} takes. It completes the async context outside that lock, because a container
 * may hold its own while it calls listeners.
 */
final class RequestHolder extends Holder implements AsyncListener {
    private static final Duration WAIT_FOR_A_DISPATCH = Duration.ofSeconds(1);

    private final AtomicInteger dispatches = new AtomicInteger();
    private final Refusal refusal;
    private final HttpServletRequest request;
    private final HttpServletResponse response;
    private final boolean seesEveryDispatch;
    private final Consumer<RequestHolder> onAsync;
    /** What the filters outside this one had set, which an eviction's answer keeps. */
    private final Map<String, List<String>> outerHeaders = new LinkedHashMap<>();

    private final ReentrantLock lock = new ReentrantLock();

    /** Confined to the dispatch that is running. */
    private boolean listening;

    /** Guarded by the lock. */
    private boolean refused;

    RequestHolder(
            Settings settings,
            Permit permit,
            HttpServletRequest request,
            HttpServletResponse response,
            boolean seesEveryDispatch,
            Consumer<RequestHolder> onAsync) {
        super(settings.limiter(), permit);
        this.refusal = settings.refusal();
        this.request = request;
        this.response = response;
        this.seesEveryDispatch = seesEveryDispatch;
        this.onAsync = onAsync;
        if (isEvictable()) {
            response.getHeaderNames().forEach(name -> outerHeaders.put(name, List.copyOf(response.getHeaders(name))));
        }
    }

    /** Runs one dispatch. */
    void serve(ServletRequest dispatched, ServletResponse answer, FilterChain chain)
            throws IOException, ServletException {
        dispatches.incrementAndGet();
        try {
            run(() -> chain.doFilter(dispatched, answer));
        } catch (IOException | ServletException | RuntimeException failure) {
            throw failure;
        } catch (Exception undeclared) {
            throw new ServletException(undeclared);
        }
    }

    @Override
    protected boolean continues(boolean threw) {
        if (!listening && request.isAsyncStarted()) {
            listening = true;
            request.getAsyncContext().addListener(this);
            onAsync.accept(this);
        }
        // Tomcat never completes a request whose dispatch throws after startAsync; it just closes the connection.
        return listening && !threw;
    }

    @Override
    protected void end(Exit exit, @Nullable Exception failure) throws Exception {
        AsyncContext async = null;
        boolean begun = false;
        lock.lock();
        try {
            if (isComplete()) {
                return;
            }
            if (request.isAsyncStarted()) {
                async = request.getAsyncContext();
            } else if (exit == Exit.ASYNCHRONOUS) {
                // It is completing or being dispatched. The dispatch, or its next startAsync, comes back here.
                return;
            }
            if (!listening || exit == Exit.FAILED) {
                complete();
            }
            begun = !refused && response.isCommitted();
            refuse(exit, failure);
        } catch (IOException | IllegalStateException lostRace) {
            // The application or the client got there first. Only a dispatch has a container to tell.
            if (exit != Exit.ASYNCHRONOUS) {
                throw lostRace;
            }
        } finally {
            lock.unlock();
            if (async != null) {
                finish(async, begun && exit != Exit.FAILED);
            }
        }
    }

    private void refuse(Exit exit, @Nullable Exception failure) throws Exception {
        if (refused) {
            return;
        }
        if (!response.isCommitted()) {
            refused = true;
            response.reset();
            // The first replaces any value that the container has put back by itself.
            outerHeaders.forEach((name, values) -> {
                values.stream().limit(1).forEach(value -> response.setHeader(name, value));
                values.stream().skip(1).forEach(value -> response.addHeader(name, value));
            });
            refusal.send(request, response, Reason.EVICTED);
        } else if (exit == Exit.FAILED) {
            // An exception is the only way to have the container cut off a response that has begun.
            throw new IOException("The request was evicted by its limiter after its response had begun", failure);
        }
    }

    /** Completing would pass a part off as the whole, so where it can, this makes a dispatch that will throw. */
    private void finish(AsyncContext async, boolean cutOff) {
        try {
            if (cutOff && seesEveryDispatch) {
                async.dispatch();
            } else {
                async.complete();
            }
        } catch (IllegalStateException ignored) {
            // The application has just completed or dispatched it, and onComplete will follow.
        }
    }

    @Override
    public void onComplete(AsyncEvent event) {
        lock.lock();
        try {
            complete();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void onStartAsync(AsyncEvent event) {
        event.getAsyncContext().addListener(this);
        if (isStopped()) {
            endAsynchronous();
        }
    }

    @Override
    public void onTimeout(AsyncEvent event) {
        // A dispatch may follow, so the place is kept until onComplete.
    }

    @Override
    public void onError(AsyncEvent event) {
        // A dispatch may follow here too. But if a filter outside this one threw, Tomcat sends nothing more.
        int before = dispatches.get();
        Task.run("end a failed request", () -> {
            Task.sleep(WAIT_FOR_A_DISPATCH);
            if (dispatches.get() == before) {
                onComplete(event);
            }
        });
    }
}
