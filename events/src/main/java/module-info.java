/** Concurrent ML for Java: first-class events, channels, tasks and managers. */
module dev.parley.events {
    requires transitive dev.parley.handler;
    requires transitive io.vavr;
    requires static org.jspecify;

    exports dev.parley.events;
    exports dev.parley.events.flow;
    exports dev.parley.events.io;
    exports dev.parley.events.sync;
    exports dev.parley.events.task;
}
