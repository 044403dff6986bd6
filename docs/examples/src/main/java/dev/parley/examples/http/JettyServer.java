package dev.parley.examples.http;

import dev.parley.limit.Limiter;
import dev.parley.limit.jetty.LimitHandler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;

/** A limiter in front of a Jetty handler. */
final class JettyServer {
    private JettyServer() {}

    static Server start(Limiter limiter, Handler reports) throws Exception {
        Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        server.setHandler(new LimitHandler(limiter, reports));
        server.start();
        return server;
    }
}
