/** The layer through which every Parley wait suspends: a library parks, and a host decides what runs meanwhile. */
@SuppressWarnings("module") // The events module is compiled after this one.
module dev.parley.handler {
    requires static org.jspecify;

    exports dev.parley.handler;
    exports dev.parley.handler.host;
    exports dev.parley.handler.internal.wait to
            dev.parley.events;
}
