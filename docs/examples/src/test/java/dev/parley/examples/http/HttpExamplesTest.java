package dev.parley.examples.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.parley.limit.Limiter;
import dev.parley.limit.OverLimit;
import dev.parley.limit.Permit;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.server.NetworkConnector;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.DefaultHandler;
import org.junit.jupiter.api.Test;

class HttpExamplesTest {
    private final Limiter limiter = Limiter.of(1, OverLimit.KILL_NEW);

    @Test
    void theJdkServerRefusesInEachRoutesOwnWay() throws Exception {
        HttpServer server = JdkServer.start(limiter, exchange -> exchange.sendResponseHeaders(204, -1));
        int port = server.getAddress().getPort();
        try {
            try (Permit onlyPlace = limiter.acquire()) {
                assertThat(status(port, "/reports")).isEqualTo(503);
                assertThat(status(port, "/api")).isEqualTo(429);
            }
            assertThat(status(port, "/reports")).isEqualTo(204);
        } finally {
            server.stop(0);
        }
    }

    @Test
    void jettyRefusesWhileTheLimiterIsFull() throws Exception {
        assertLimitsReports(JettyServer.start(limiter, new DefaultHandler()));
    }

    @Test
    void theServletApplicationRefusesWhileTheLimiterIsFull() throws Exception {
        ServletContextHandler application = new ServletContextHandler();
        application.addEventListener(new LimitReports(limiter));
        Server server = new Server(new InetSocketAddress("127.0.0.1", 0));
        server.setHandler(application);
        server.start();
        assertLimitsReports(server);
    }

    @Test
    void theRecommendedLimitersHaveTheirPolicies() {
        assertThat(Policies.usual().overLimit()).isEqualTo(OverLimit.BLOCK);
        assertThat(Policies.forRequestsThatHang().overLimit()).isEqualTo(OverLimit.KILL_OLD);
    }

    private void assertLimitsReports(Server server) throws Exception {
        int port = ((NetworkConnector) server.getConnectors()[0]).getLocalPort();
        try {
            try (Permit onlyPlace = limiter.acquire()) {
                assertThat(status(port, "/reports/missing")).isEqualTo(503);
            }
            assertThat(status(port, "/reports/missing")).isEqualTo(404);
        } finally {
            server.stop();
        }
    }

    private static int status(int port, String path) throws Exception {
        HttpURLConnection connection = (HttpURLConnection)
                URI.create("http://127.0.0.1:" + port + path).toURL().openConnection(Proxy.NO_PROXY);
        try {
            return connection.getResponseCode();
        } finally {
            connection.disconnect();
        }
    }
}
