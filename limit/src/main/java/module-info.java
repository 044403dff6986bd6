/** A concurrency limiter built from events, with filters for HTTP servers. */
module dev.parley.limit {
    requires transitive dev.parley.events;
    requires jdk.jfr;
    requires static jakarta.servlet;
    requires static jdk.httpserver;
    requires static org.eclipse.jetty.server;
    requires static org.jspecify;

    exports dev.parley.limit;
    exports dev.parley.limit.http;
    exports dev.parley.limit.jetty;
    exports dev.parley.limit.servlet;
}
