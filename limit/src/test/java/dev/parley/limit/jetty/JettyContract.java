package dev.parley.limit.jetty;

import static dev.parley.limit.OverLimit.KILL_OLD;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.limit.Limiter;
import dev.parley.limit.serving.AdapterContract;
import dev.parley.limit.serving.Application.Visit;
import dev.parley.limit.serving.ApplicationServlet;
import dev.parley.limit.serving.Call;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.http2.server.HTTP2CServerConnectionFactory;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.RateControl;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the Jetty handler promises over every protocol. */
abstract class JettyContract extends AdapterContract {
    private final AtomicInteger busyThreads = new AtomicInteger();

    int threads = 200;
    ServerConnector connector;
    Handler handler = new Handler.Abstract() {
        @Override
        public boolean handle(Request request, Response response, Callback callback) throws IOException {
            if (request.getHttpURI().getPath().equals("/unknown")) {
                return false;
            }
            application.handle(new JettyCall(request, response, callback));
            return true;
        }
    };

    @Override
    protected int startServer() throws Exception {
        QueuedThreadPool pool = new QueuedThreadPool(threads, 4);
        pool.setStopTimeout(0);
        Server server = new Server(pool);
        HttpConfiguration configuration = new HttpConfiguration();
        HTTP2CServerConnectionFactory http2 = new HTTP2CServerConnectionFactory(configuration);
        http2.setMaxConcurrentStreams(1_000);
        http2.setRateControlFactory(new RateControl.Factory() {});
        connector = new ServerConnector(server, 0, 1, new HttpConnectionFactory(configuration), http2);
        connector.setHost(LOOPBACK);
        connector.setAcceptQueueSize(512);
        server.addConnector(connector);
        LimitHandler limited = ownRefusal
                ? new LimitHandler(limiter, JettyContract::tooMany, handler)
                : new LimitHandler(limiter, handler);
        server.setHandler(new Handler.Wrapper(limited) {
            @Override
            public boolean handle(Request request, Response response, Callback callback) throws Exception {
                if (!request.getHttpURI().getPath().equals("/free")) {
                    busyThreads.incrementAndGet();
                    try {
                        return super.handle(request, response, callback);
                    } finally {
                        busyThreads.decrementAndGet();
                    }
                }
                callback.succeeded();
                return true;
            }
        });
        toClose.add(server::stop);
        server.start();
        return connector.getLocalPort();
    }

    @Override
    protected boolean waitersAreInLine() {
        return busyThreads.get() == 1;
    }

    private static void tooMany(Request request, Response response, Callback callback, Object reason) {
        response.getHeaders().put("X-Reason", reason.toString());
        Response.writeError(request, response, callback, 429);
    }

    @Test
    void waitersHoldNoThread() throws Exception {
        threads = 8;
        start(Limiter.builder(1));
        Visit holder = hold(1).getFirst();
        var waiters = send(50, "/quick");
        awaitCounts(1, 50);

        assertThat(status("/free")).isEqualTo(200);
        holder.release();
        for (var waiter : waiters) {
            assertDone(waiter);
        }
    }

    @Test
    void aRequestThatIsNotHandledIsA404WhetherOrNotItWaited() throws Exception {
        start(Limiter.builder(1));
        assertThat(status("/unknown")).isEqualTo(404);
        Visit holder = hold(1).getFirst();
        var waiter = send("/unknown");
        awaitCounts(1, 1);
        holder.release();

        assertThat(waiter.get().statusCode()).isEqualTo(404);
        awaitCounts(0, 0);
    }

    @Test
    void anAsyncVictimIsToldThroughItsFailureListener() throws Exception {
        start(Limiter.builder(1).overLimit(KILL_OLD));
        var evicted = send("/async");
        JettyCall victim = (JettyCall) application.next().call;
        CompletableFuture<Throwable> told = new CompletableFuture<>();
        victim.request.addFailureListener(failure -> {
            told.complete(failure);
            victim.callback.failed(failure);
        });

        assertDone(send("/quick"));
        assertTurnedAway(evicted);
        assertThat(told.get()).hasMessageContaining("evicted");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/hold", "/async"})
    void aServletBeneathTheHandlerIsEvictedWithA503(String path) throws Exception {
        ServletContextHandler servlets = new ServletContextHandler();
        servlets.addServlet(new ApplicationServlet(application), "/*");
        servlets.getServletHandler().getServlets()[0].setAsyncSupported(true);
        handler = servlets;
        start(Limiter.builder(1).overLimit(KILL_OLD));
        var evicted = send(path);
        application.next();

        assertDone(send("/quick"));
        assertTurnedAway(evicted);
        awaitCounts(0, 0);
    }

    record JettyCall(Request request, Response response, Callback callback) implements Call {
        @Override
        public String path() {
            return request.getHttpURI().getPath();
        }

        @Override
        public String body() throws IOException {
            return Content.Source.asString(request);
        }

        @Override
        public void header(String name, String value) {
            response.getHeaders().put(name, value);
        }

        @Override
        public void defer() {}

        @Override
        public void write(String text) throws IOException {
            try {
                Content.Sink.write(response, false, UTF_8.encode(text));
            } catch (IOException failure) {
                callback.failed(failure);
                throw failure;
            }
        }

        @Override
        public void finish() {
            callback.succeeded();
        }
    }
}
