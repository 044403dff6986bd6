package dev.parley.limit.serving;

import java.io.IOException;

/** A request in the hands of an application, whichever server carries it. */
public interface Call {
    /** Gives the request's path. */
    String path();

    /** Reads the request's body. */
    String body() throws IOException;

    /** Sets a header of the response. */
    void header(String name, String value);

    /** Says that the response will come after the handler has returned. */
    void defer();

    /** Sends part of a response of unknown length. */
    void write(String text) throws IOException;

    /** Ends the response. */
    void finish() throws IOException;

    /** Sends a whole response. */
    default void respond(String text) throws IOException {
        write(text);
        finish();
    }
}
