package dev.parley.limit.http;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsExchange;
import dev.parley.events.Event;
import dev.parley.events.ThrowingRunnable;
import dev.parley.limit.LimitExceededException.Reason;
import dev.parley.limit.Limiter;
import dev.parley.limit.Permit;
import dev.parley.limit.serving.Holder;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * An admitted exchange. The server announces no completion, so this watches the body's stream and the connection.
 *
 * <p>Invariant: an exchange is not thread-safe, so it is answered by whoever first sets {@code answerer}, the handler
 * or the eviction. A handler that has the bare exchange does not ask, so it is answered for only once it has failed.
 */
final class ExchangeHolder extends Holder {
    private static final Duration CONNECTION_CHECK = Duration.ofMillis(200);

    private final HttpExchange exchange;
    private final Refusal refusal;
    private final boolean wrapped;
    private final OutputStream serverBody;
    private final Body body = new Body();
    private final AtomicReference<Side> answerer = new AtomicReference<>(Side.NOBODY);

    /** Set once, before the exchange is closed so as to drop the connection. */
    private volatile boolean dropping;

    /** The thread that is dropping it, whose calls on the body are not the handler's. Written by that thread. */
    private volatile @Nullable Thread dropper;

    private enum Side {
        NOBODY,
        HANDLER,
        EVICTION
    }

    ExchangeHolder(Limiter limiter, Permit permit, HttpExchange exchange, Refusal refusal, boolean wrapped) {
        super(limiter, permit);
        this.exchange = exchange;
        this.refusal = refusal;
        this.wrapped = wrapped;
        this.serverBody = exchange.getResponseBody();
    }

    void serve(HttpHandler next) throws IOException {
        try {
            run(() -> {
                exchange.setStreams(null, body);
                next.handle(wrapped ? wrap() : exchange);
            });
        } catch (IOException | RuntimeException | Error failure) {
            drop();
            throw failure;
        } catch (Exception undeclared) {
            drop();
            throw new IOException(undeclared);
        }
        watchConnection();
    }

    @Override
    protected boolean continues(boolean threw) {
        return !threw;
    }

    @Override
    protected void end(Exit exit, @Nullable Exception failure) {
        if (exit != Exit.FAILED) {
            keepPlace();
        }
        complete();
        boolean unanswered = wrapped || (exit == Exit.FAILED && exchange.getResponseCode() == -1);
        if (!unanswered || !claim(Side.EVICTION)) {
            drop();
            return;
        }
        exchange.setStreams(null, serverBody);
        if (!wrapped) {
            exchange.getResponseHeaders().clear();
        }
        // The handler may have read part of the request, or still be reading.
        exchange.getResponseHeaders().set("Connection", "close");
        try (exchange) {
            refusal.send(exchange, Reason.EVICTED);
        } catch (IOException ignored) {
            // The client has gone, and there is nobody else to tell.
        }
    }

    /** Sends the handler's status and headers, unless the request is evicted. */
    void sendHead(int status, Headers headers, long length) throws IOException {
        if (isStopped() || !claim(Side.HANDLER)) {
            throw tellEvicted();
        }
        exchange.getResponseHeaders().clear();
        exchange.getResponseHeaders().putAll(headers);
        body.remaining = length;
        orComplete(() -> exchange.sendResponseHeaders(status, length));
    }

    /** Gives the handler its stream, which is never the one that a refusal writes to. */
    OutputStream responseBody() {
        OutputStream current = exchange.getResponseBody();
        return answerer.get() == Side.EVICTION ? body : current;
    }

    /** Closes the exchange for the handler, unless an eviction is about to answer or drop it. */
    void close() {
        if (!isCutShort() && claim(Side.HANDLER)) {
            exchange.close();
            complete();
        }
        handlerLetsGo();
    }

    private HttpExchange wrap() {
        HttpExchange guarded = new GuardedExchange(exchange, this);
        return exchange instanceof HttpsExchange secure ? new GuardedHttpsExchange(guarded, secure) : guarded;
    }

    /** Closes the connection, so that the client does not take part of a response for the whole. */
    private void drop() {
        dropping = true;
        dropper = Thread.currentThread();
        try {
            exchange.close();
        } finally {
            dropper = null;
        }
    }

    /** A handler's work counts as ended once it closes the response, or fails to write it. */
    private void handlerLetsGo() {
        if (dropper != Thread.currentThread()) {
            letGo();
        }
    }

    /** A closed socket's local address is the wildcard: the only sign of an exchange closed with nothing sent. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing in it throws.
    private void watchConnection() {
        if (isComplete()) {
            return;
        }
        if (exchange.getLocalAddress().getAddress().isAnyLocalAddress()) {
            complete();
        } else {
            Event.timeout(CONNECTION_CHECK).syncAsync().thenRun(this::watchConnection);
        }
    }

    private boolean claim(Side side) {
        return answerer.compareAndSet(Side.NOBODY, side) || answerer.get() == side;
    }

    /** An eviction that comes after the last byte leaves the response alone. */
    private boolean isCutShort() {
        return isStopped() && !body.written;
    }

    private void failIfEvicted() throws IOException {
        if (isCutShort()) {
            throw tellEvicted();
        }
    }

    private IOException tellEvicted() {
        handlerLetsGo();
        return new IOException("The request was evicted by its limiter; stop working on it");
    }

    /** A failed write is the server's only report of a broken connection. */
    private void orComplete(ThrowingRunnable<IOException> write) throws IOException {
        try {
            write.run();
        } catch (IOException broken) {
            handlerLetsGo();
            if (!isStopped()) {
                complete();
            }
            throw broken;
        }
    }

    /** The response's body, as the handler and later filters see it. */
    private final class Body extends OutputStream {
        /** Bytes left of a declared length, if positive. Confined to whoever is writing the response. */
        private long remaining;

        /** Set once, by the writer, when nothing more is to come. */
        private volatile boolean written;

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            failIfEvicted();
            orComplete(() -> serverBody.write(bytes, offset, length));
            if (remaining > 0) {
                remaining -= length;
                if (remaining == 0) {
                    // The server may buffer it, and a later eviction's interrupt would then close the connection on it.
                    orComplete(serverBody::flush);
                    written = true;
                    complete();
                }
            }
        }

        @Override
        public void flush() throws IOException {
            failIfEvicted();
            orComplete(serverBody::flush);
        }

        @Override
        public void close() throws IOException {
            handlerLetsGo();
            if (dropping && !written) {
                throw new IOException("The response was cut off");
            }
            failIfEvicted();
            orComplete(serverBody::close);
            written = true;
            complete();
        }
    }
}
