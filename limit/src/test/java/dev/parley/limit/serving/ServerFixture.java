package dev.parley.limit.serving;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.limit.Limiter;
import dev.parley.limit.serving.Application.Visit;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;

/** A limited server on loopback, and a client for it. */
public abstract class ServerFixture {
    protected static final String LOOPBACK = "127.0.0.1";

    protected final Application application = new Application();
    protected final Deque<AutoCloseable> toClose = new ArrayDeque<>();
    protected HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    protected Limiter limiter;
    protected int port;

    /** Starts the application behind the limiter, notes the server in {@link #toClose}, and gives its port. */
    protected abstract int startServer() throws Exception;

    @AfterEach
    void stop() throws Exception {
        if (limiter != null) {
            limiter.close();
        }
        application.releaseAll();
        client.shutdownNow();
        while (!toClose.isEmpty()) {
            toClose.removeLast().close();
        }
        assertThat(application.startedInterrupted())
                .as("requests that inherited an interrupt")
                .isZero();
    }

    protected void start(Limiter.Builder builder) throws Exception {
        limiter = builder.build();
        port = startServer();
    }

    protected URI uri(String path) {
        return URI.create("http://" + LOOPBACK + ":" + port + path);
    }

    /** Posts, because the client would repeat a GET whose connection is dropped. */
    protected CompletableFuture<HttpResponse<String>> send(String path) {
        return send(path, "");
    }

    protected CompletableFuture<HttpResponse<String>> send(String path, String body) {
        HttpRequest request = HttpRequest.newBuilder(uri(path))
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        return client.sendAsync(request, HttpResponse.BodyHandlers.ofString());
    }

    protected List<CompletableFuture<HttpResponse<String>>> send(int count, String path) {
        List<CompletableFuture<HttpResponse<String>>> responses = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            responses.add(send(path));
        }
        return responses;
    }

    /** Sends a request and gives its status, at less cost than {@link #send}. */
    protected int status(String path) throws Exception {
        try (Socket socket = open("GET " + path + " HTTP/1.1\r\nHost: test\r\nConnection: close\r\n\r\n")) {
            return Integer.parseInt(new String(socket.getInputStream().readAllBytes(), 9, 3, US_ASCII));
        }
    }

    protected Socket open(String request) throws IOException {
        Socket socket = new Socket(InetAddress.getByName(LOOPBACK), port);
        socket.setSoTimeout(20_000);
        socket.getOutputStream().write(request.getBytes(US_ASCII));
        return socket;
    }

    /** Takes places with requests that block until released. */
    protected List<Visit> hold(int count) throws InterruptedException {
        send(count, "/hold");
        List<Visit> visits = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            visits.add(application.next());
        }
        return visits;
    }

    protected void awaitCounts(int active, int waiting) throws InterruptedException {
        eventually(() -> {
            var stats = limiter.stats();
            return stats.active() == active && stats.waiting() == waiting;
        });
    }

    protected void eventually(BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + Duration.ofSeconds(20).toNanos();
        while (!condition.getAsBoolean()) {
            assertThat(deadline - System.nanoTime())
                    .as("time left to wait, at %s", limiter.stats())
                    .isPositive();
            Thread.sleep(1);
        }
    }

    protected static void assertDone(CompletableFuture<HttpResponse<String>> pending) throws Exception {
        HttpResponse<String> response = pending.get();
        assertThat(response.statusCode()).isEqualTo(200);
        assertThat(response.body()).isEqualTo("done");
        assertThat(response.headers().firstValue("X-Application")).contains("yes");
    }

    protected static void assertTurnedAway(CompletableFuture<HttpResponse<String>> pending) throws Exception {
        HttpResponse<String> response = pending.get();
        assertThat(response.statusCode()).isEqualTo(503);
        assertThat(response.headers().firstValue("Retry-After")).contains("1");
        assertThat(response.headers().firstValue("X-Application")).isEmpty();
        assertThat(response.body()).doesNotContain("done");
    }
}
