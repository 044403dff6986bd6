package dev.parley.limit.http;

import static dev.parley.limit.OverLimit.KILL_OLD;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Authenticator;
import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.HttpContext;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpPrincipal;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsServer;
import dev.parley.limit.Limiter;
import dev.parley.limit.Permit;
import dev.parley.limit.serving.AdapterContract;
import dev.parley.limit.serving.Application.Visit;
import dev.parley.limit.serving.Call;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpServerFilterTest extends AdapterContract {
    private static final Authenticator ANYONE = new Authenticator() {
        @Override
        public Result authenticate(HttpExchange exchange) {
            return new Success(new HttpPrincipal("user", "test"));
        }
    };

    private Executor executor = Executors.newThreadPerTaskExecutor(
            Thread.ofVirtual().uncaughtExceptionHandler((thread, planted) -> {}).factory());
    private HttpHandler handler = exchange -> application.handle(new ExchangeCall(exchange));
    private final AtomicInteger busyThreads = new AtomicInteger();
    private HttpServer server;
    private HttpContext context;

    @Override
    protected int startServer() throws IOException {
        if (server == null) {
            server = HttpServer.create();
        }
        server.bind(new InetSocketAddress(LOOPBACK, 0), 512);
        server.setExecutor(executor == null ? null : this::execute);
        context = server.createContext("/", handler);
        context.getFilters()
                .add(ownRefusal ? new LimitFilter(limiter, HttpServerFilterTest::tooMany) : new LimitFilter(limiter));
        server.start();
        toClose.add(() -> server.stop(0));
        return server.getAddress().getPort();
    }

    private void execute(Runnable task) {
        executor.execute(() -> {
            busyThreads.incrementAndGet();
            try {
                task.run();
            } finally {
                busyThreads.decrementAndGet();
            }
        });
    }

    @Override
    protected boolean waitersAreInLine() {
        return busyThreads.get() == 1;
    }

    private static void tooMany(HttpExchange exchange, Object reason) throws IOException {
        exchange.getResponseHeaders().set("X-Reason", reason.toString());
        exchange.sendResponseHeaders(429, -1);
    }

    @Test
    void waitersDoNotStallAServerWithNoExecutor() throws Exception {
        executor = null;
        start(Limiter.builder(1));
        server.createContext("/free", exchange -> exchange.sendResponseHeaders(204, -1));
        send("/async");
        Visit holder = application.next();
        var waiters = send(3, "/quick");
        awaitCounts(1, 3);

        assertThat(status("/free")).isEqualTo(204);
        holder.call.respond("done");
        for (var waiter : waiters) {
            assertDone(waiter);
        }
    }

    @Test
    void anEarlierFilterSeesTheChainRunWithinItsCallAndKeepsItsHeaders() throws Exception {
        start(Limiter.builder(1).overLimit(KILL_OLD));
        CompletableFuture<Integer> seen = new CompletableFuture<>();
        context.getFilters()
                .addFirst(Filter.beforeHandler(
                        "tag", tagged -> tagged.getResponseHeaders().set("X-Tag", "kept")));
        context.getFilters().addFirst(Filter.afterHandler("log", logged -> {
            if (logged.getRequestURI().getPath().equals("/quick")) {
                seen.complete(logged.getResponseCode());
            }
        }));
        var evicted = send("/hold");
        application.next();
        var newcomer = send("/quick");

        assertThat(seen.get()).isEqualTo(200);
        assertTurnedAway(evicted);
        assertThat(evicted.get().headers().firstValue("X-Tag")).contains("kept");
        assertThat(newcomer.get().headers().firstValue("X-Tag")).contains("kept");
    }

    @Test
    void aVictimThatClosesItsExchangeIsStillAnswered() throws Exception {
        handler = exchange -> {
            try (exchange) {
                application.handle(new ExchangeCall(exchange));
            }
        };
        start(Limiter.builder(1).overLimit(KILL_OLD));
        var evicted = send("/hold");
        application.next();
        assertDone(send("/quick"));
        assertTurnedAway(evicted);
    }

    @Test
    void aResponseThatIsWholeButNeverClosedFreesItsPlace() throws Exception {
        handler = exchange -> {
            exchange.sendResponseHeaders(200, 1);
            exchange.getResponseBody().write('x');
            exchange.getResponseBody().flush();
        };
        start(Limiter.builder(1));
        assertThat(send("/").get().body()).isEqualTo("x");
        awaitCounts(0, 0);
    }

    @Test
    void anEvictionAfterTheLastByteLeavesTheResponseWhole() throws Exception {
        CompletableFuture<Void> written = new CompletableFuture<>();
        handler = exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 1);
                exchange.getResponseBody().write('x');
                written.complete(null);
                while (!Thread.currentThread().isInterrupted()) {
                    LockSupport.park();
                }
            }
        };
        start(Limiter.builder(1).overLimit(KILL_OLD));
        var response = send("/");
        written.get();
        limiter.acquire().close();
        assertThat(response.get().body()).isEqualTo("x");
    }

    @Test
    void aResumedRequestThatGetsNoThreadGivesItsPlaceToThoseThatHoldOne() throws Exception {
        ThreadPoolExecutor pool = (ThreadPoolExecutor) Executors.newFixedThreadPool(1);
        toClose.add(pool::shutdownNow);
        executor = pool;
        start(Limiter.builder(1));
        server.createContext("/quick/blocking", new LimitFilter(limiter).around(handler));
        Permit place = limiter.acquire();
        var threadless = send("/quick");
        awaitCounts(1, 1);
        var blocking = send("/quick/blocking");
        awaitCounts(1, 2);
        place.close();

        assertDone(blocking);
        assertDone(threadless);
        awaitCounts(0, 0);
    }

    @Test
    void anExchangeClosedWithNothingSentFreesItsPlace() throws Exception {
        start(Limiter.builder(1));
        for (Authenticator authenticator : new Authenticator[] {null, ANYONE}) {
            context.setAuthenticator(authenticator);
            var response = send("/async");
            application.next().call.finish();
            assertThatThrownBy(response::get).hasCauseInstanceOf(IOException.class);
            awaitCounts(0, 0);
        }
    }

    @Test
    void withAnAuthenticatorAnAsyncVictimIsDroppedAndAFailedOneAnswered() throws Exception {
        start(Limiter.builder(1).overLimit(KILL_OLD));
        context.setAuthenticator(ANYONE);
        var async = send("/async");
        application.next();
        var blocked = send("/hold");
        application.next();

        assertDone(send("/quick"));
        assertThatThrownBy(async::get).hasCauseInstanceOf(IOException.class);
        assertTurnedAway(blocked);
    }

    @Test
    void aroundAHandlerEveryAuthenticatedVictimIsAnswered() throws Exception {
        start(Limiter.builder(1).overLimit(KILL_OLD));
        server.createContext("/async", new LimitFilter(limiter).around(handler)).setAuthenticator(ANYONE);
        var evicted = send("/async");
        application.next();
        assertDone(send("/quick"));
        assertTurnedAway(evicted);
    }

    @Test
    void aWaiterThatTheExecutorRejectsGivesItsPlaceBack() throws Exception {
        AtomicBoolean rejecting = new AtomicBoolean();
        executor = task -> {
            if (rejecting.get()) {
                throw new RejectedExecutionException();
            }
            Thread.startVirtualThread(task);
        };
        start(Limiter.builder(1));
        Visit holder = hold(1).getFirst();
        var waiter = send("/quick");
        awaitCounts(1, 1);
        // A waiter that is admitted while it still has its thread needs no other.
        eventually(this::waitersAreInLine);
        rejecting.set(true);
        holder.release();

        assertThatThrownBy(waiter::get).hasCauseInstanceOf(IOException.class);
        awaitCounts(0, 0);
    }

    @Test
    void aRefusalWaitsForNoUploadAndSuitsHead() throws Exception {
        start(Limiter.builder(0).maxWaiting(0));
        for (String head : new String[] {"POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\n", "HEAD / HTTP/1.1\r\n\r\n"}) {
            try (Socket socket = open(head)) {
                assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
                        .isEqualTo("HTTP/1.1 503");
            }
        }
    }

    @Test
    void aHandlerOverTlsStillGetsItsSession(@TempDir Path directory) throws Exception {
        SSLContext tls = selfSigned(directory.resolve("keys.p12"));
        HttpsServer secure = HttpsServer.create();
        secure.setHttpsConfigurator(new HttpsConfigurator(tls));
        server = secure;
        handler = exchange -> new ExchangeCall(exchange)
                .respond(((HttpsExchange) exchange).getSSLSession().getProtocol());
        start(Limiter.builder(1));

        try (HttpClient trusting = HttpClient.newBuilder()
                .sslContext(tls)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build()) {
            HttpRequest request = HttpRequest.newBuilder(URI.create("https://" + LOOPBACK + ":" + port))
                    .build();
            assertThat(trusting.send(request, HttpResponse.BodyHandlers.ofString())
                            .body())
                    .startsWith("TLS");
        }
        awaitCounts(0, 0);
    }

    @Test
    void theDelayIsRoundedUpAndMayNotBeNegative() throws Exception {
        start(Limiter.builder(0).maxWaiting(0));
        context.getFilters().set(0, new LimitFilter(limiter, Refusal.retryAfter(Duration.ofMillis(2_001))));
        assertThat(send("/").get().headers().firstValue("Retry-After")).contains("3");
        assertThatThrownBy(() -> Refusal.retryAfter(Duration.ofSeconds(-1))).hasMessageContaining("retryAfter");
    }

    private static SSLContext selfSigned(Path file) throws Exception {
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        String options = "-genkeypair -keyalg EC -dname CN=test -ext san=ip:" + LOOPBACK + " -storepass testing";
        ProcessBuilder generate = new ProcessBuilder(keytool, "-keystore", file.toString());
        generate.command().addAll(List.of(options.split(" ")));
        assertThat(generate.start().waitFor()).isZero();

        char[] password = "testing".toCharArray();
        KeyStore store = KeyStore.getInstance(file.toFile(), password);
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, password);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return tls;
    }

    private record ExchangeCall(HttpExchange exchange) implements Call {
        @Override
        public String path() {
            return exchange.getRequestURI().getPath();
        }

        @Override
        public String body() throws IOException {
            return new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        }

        @Override
        public void header(String name, String value) {
            exchange.getResponseHeaders().set(name, value);
        }

        @Override
        public void defer() {}

        @Override
        public void write(String text) throws IOException {
            if (exchange.getResponseCode() == -1) {
                exchange.sendResponseHeaders(200, 0);
            }
            exchange.getResponseBody().write(text.getBytes(UTF_8));
            exchange.getResponseBody().flush();
        }

        @Override
        public void finish() {
            exchange.close();
        }
    }
}
