package dev.parley.benchmarks.http;

import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Jetty on a free loopback port. */
record LoopbackServer(Server server, int port) {
    static final String HOST = "127.0.0.1";

    static LoopbackServer start(Handler handler, QueuedThreadPool pool) throws Exception {
        pool.setDaemon(true);
        Server server = new Server(pool);
        ServerConnector connector = new ServerConnector(server);
        connector.setHost(HOST);
        connector.setAcceptQueueSize(1_024);
        server.addConnector(connector);
        server.setHandler(handler);
        server.start();
        return new LoopbackServer(server, connector.getLocalPort());
    }
}
