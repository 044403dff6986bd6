package dev.parley.examples.http;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.parley.limit.Limiter;
import dev.parley.limit.http.LimitFilter;
import dev.parley.limit.http.Refusal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;

/** A limiter on routes of the JDK's server. */
final class JdkServer {
    private JdkServer() {}

    static HttpServer start(Limiter limiter, HttpHandler reports) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/reports", reports).getFilters().add(new LimitFilter(limiter));
        server.start();

        Refusal tooMany = (exchange, reason) -> {
            exchange.getResponseHeaders().set("X-Refused", reason.name());
            exchange.sendResponseHeaders(429, -1);
        };
        server.createContext("/api", reports).getFilters().add(new LimitFilter(limiter, tooMany));
        return server;
    }
}
