package dev.parley.limit.http;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.parley.events.Event;
import dev.parley.events.ThrowingSupplier;
import dev.parley.events.Unit;
import dev.parley.events.sync.IVar;
import dev.parley.events.task.Task;
import dev.parley.handler.ContextHook;
import dev.parley.limit.LimitExceededException;
import dev.parley.limit.Limiter;
import dev.parley.limit.Permit;
import dev.parley.limit.serving.Permits;
import dev.parley.limit.serving.Unavailable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/**
 * Puts a limiter in front of a context of the JDK's {@code HttpServer}. A request holds its place until its handler has
 * returned and its response is complete, even if another thread completes it.
 *
 * <p>As a context's first filter it keeps waiting requests without a thread, and resumes them on the server's executor.
 * Behind another filter, which may count on the chain running within its call, a request waits in its own thread.
 */
public final class LimitFilter extends Filter {
    private static final Duration WAIT_FOR_A_THREAD = Duration.ofSeconds(1);

    private final Limiter limiter;
    private final Refusal refusal;

    /**
     * Makes a filter that turns requests away with a 503 and {@code Retry-After: 1}.
     *
     * @param limiter the limiter, which other routes may share; the caller closes it
     */
    public LimitFilter(Limiter limiter) {
        this(limiter, Refusal.retryAfter(Unavailable.DEFAULT_DELAY));
    }

    /**
     * Makes a filter with an answer of your own.
     *
     * @param limiter the limiter, which other routes may share; the caller closes it
     * @param refusal answers the requests that are refused or evicted
     */
    public LimitFilter(Limiter limiter, Refusal refusal) {
        this.limiter = requireNonNull(limiter, "LimitFilter: the limiter is null");
        this.refusal = requireNonNull(refusal, "LimitFilter: the refusal is null");
    }

    /**
     * Limits one handler, in place of adding this filter to its context. Prefer it on a context with an
     * {@code Authenticator}, which the server runs after all filters: only authenticated requests then take a place,
     * and every evicted one can be answered. Requests wait in their own threads.
     *
     * @param handler the handler to limit
     * @return the limited handler
     */
    public HttpHandler around(HttpHandler handler) {
        requireNonNull(handler, "around: the handler is null");
        return exchange -> serve(exchange, this::await, handler, true);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failure.
    public void doFilter(HttpExchange exchange, Chain chain) throws IOException {
        // The server's authentication step accepts no exchange but its own.
        boolean mayWrap = exchange.getHttpContext().getAuthenticator() == null;
        List<Filter> filters = exchange.getHttpContext().getFilters();
        if (filters.isEmpty() || filters.getFirst() != this) {
            serve(exchange, this::await, chain::doFilter, mayWrap);
            return;
        }
        CompletableFuture<Permit> admission = limiter.mayLeaveUnseen().acquireAsync();
        HttpHandler rest = same -> serve(same, () -> Permits.outcome(admission), chain::doFilter, mayWrap);
        if (admission.isDone()) {
            rest.handle(exchange);
        } else {
            // Through a task, because a server's default executor runs its work in the caller, which may not wait.
            admission.whenComplete(
                    (permit, failure) -> Task.run("resume a request", () -> resume(exchange, chain, admission, rest)));
        }
    }

    @Override
    public String description() {
        return "Limits concurrent requests with " + limiter;
    }

    private Permit await() throws IOException {
        return Permits.await(limiter.mayLeaveUnseen().acquireEvent());
    }

    private void serve(
            HttpExchange exchange, ThrowingSupplier<Permit, IOException> admission, HttpHandler next, boolean mayWrap)
            throws IOException {
        Permit permit;
        try {
            permit = admission.get();
        } catch (LimitExceededException refused) {
            try (exchange) {
                refusal.send(exchange, refused.reason());
            }
            return;
        }
        new ExchangeHolder(limiter, permit, exchange, refusal, mayWrap).serve(next);
    }

    /**
     * Hands an admitted request back to the executor. If that has no thread for it, they may all be waiting for its
     * place, so it gives the place up and asks again when its turn comes.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The admission is done, and closing a permit does not throw.
    private void resume(HttpExchange exchange, Chain chain, CompletableFuture<Permit> admission, HttpHandler rest) {
        IVar<Unit> taken = new IVar<>();
        Executor context = ContextHook.capture();
        try {
            exchange.getHttpContext()
                    .getServer()
                    .getExecutor()
                    .execute(() -> context.execute(() -> {
                        try {
                            if (taken.tryPut(Unit.UNIT) || admission.isCompletedExceptionally()) {
                                rest.handle(exchange);
                            } else {
                                doFilter(exchange, chain);
                            }
                        } catch (IOException | RuntimeException failure) {
                            // As the server does with a handler's exception.
                            System.getLogger(LimitFilter.class.getName())
                                    .log(System.Logger.Level.TRACE, "Failed", failure);
                            exchange.close();
                        }
                    }));
            Event.choose(taken.readEvent(), Event.timeout(WAIT_FOR_A_THREAD)).syncUninterruptibly();
        } catch (RejectedExecutionException overloaded) {
            exchange.close();
        } finally {
            if (taken.tryPut(Unit.UNIT)) {
                admission.thenAccept(Permit::close);
            }
        }
    }
}
