package dev.parley.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import dev.parley.events.ThrowingRunnable;
import dev.parley.limit.Limiter;
import dev.parley.limit.OverLimit;
import dev.parley.limit.http.LimitFilter;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;

/** A server on loopback with one slow route for each policy, and a file route with no limit. */
final class DemoServer implements AutoCloseable {
    static final int LIMIT = 2;
    static final String FILE = "/files/hello.txt";

    private final HttpServer server;
    private final ThrowingRunnable<InterruptedException> work;
    private final Map<OverLimit, Limiter> limiters = new EnumMap<>(OverLimit.class);

    /** When each numbered request of a burst was let in, by path. */
    private final Map<String, Long> admissions = new ConcurrentHashMap<>();

    @SuppressWarnings("AddressSelection") // A literal has one address.
    DemoServer(ThrowingRunnable<InterruptedException> work) throws IOException {
        this.work = work;
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        for (OverLimit policy : OverLimit.values()) {
            Limiter limiter = Limiter.of(LIMIT, policy);
            limiters.put(policy, limiter);
            server.createContext(route(policy), this::slow).getFilters().add(new LimitFilter(limiter));
        }
        server.createContext("/files/", SimpleFileServer.createFileHandler(files()));
        server.start();
    }

    static String route(OverLimit policy) {
        return "/" + policy.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    URI uri(String path) {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + path);
    }

    /** Counts the requests that have reached a policy's limiter. */
    long arrivals(OverLimit policy) {
        var stats = Objects.requireNonNull(limiters.get(policy)).stats();
        return stats.admitted() + stats.rejected() + stats.waiting();
    }

    /** Tells when the request for a path was let in, or gives the fallback if it never was. */
    long admittedAt(String path, long fallback) {
        return admissions.getOrDefault(path, fallback);
    }

    @Override
    public void close() {
        limiters.values().forEach(Limiter::close);
        server.stop(0);
    }

    private void slow(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        if (path.matches("/[a-z-]+/\\d")) {
            admissions.put(path, System.nanoTime());
        }
        try {
            work.run();
        } catch (InterruptedException evicted) {
            throw new IOException(evicted);
        }
        byte[] text = "Done.\n".getBytes(UTF_8);
        try (exchange) {
            exchange.sendResponseHeaders(200, text.length);
            exchange.getResponseBody().write(text);
        }
    }

    private static Path files() throws IOException {
        Path directory = Files.createTempDirectory("parley-demo").toRealPath();
        directory.toFile().deleteOnExit();
        Files.writeString(directory.resolve("hello.txt"), "Hello from Parley.\n")
                .toFile()
                .deleteOnExit();
        return directory;
    }
}
