/** A concurrency limiter built from events, with filters for HTTP servers. */
module dev.parley.limit {
    requires transitive dev.parley.events;
    requires jdk.jfr;
    requires static transitive org.jspecify;

    exports dev.parley.limit;
}
