package dev.parley.limit.jetty;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.limit.Limiter;
import dev.parley.limit.OverLimit;
import dev.parley.limit.serving.Application.Visit;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every request is a stream on one cleartext connection, and cancelling it sends a reset. */
class JettyHttp2Test extends JettyContract {
    @Override
    protected void start(Limiter.Builder builder) throws Exception {
        super.start(builder);
        client.shutdownNow();
        client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
        assertThat(status("/free")).isEqualTo(200);
    }

    @Override
    protected boolean reportsDisconnection() {
        return true;
    }

    @Override
    protected int status(String path) throws Exception {
        var response = client.send(HttpRequest.newBuilder(uri(path)).build(), HttpResponse.BodyHandlers.discarding());
        assertThat(response.version()).isEqualTo(HttpClient.Version.HTTP_2);
        return response.statusCode();
    }

    @ParameterizedTest
    @EnumSource
    void aResetStopsAHolder(OverLimit policy) throws Exception {
        start(Limiter.builder(1).overLimit(policy));
        var blocked = send("/hold");
        Visit holder = application.next();
        blocked.cancel(true);
        awaitCounts(0, 0);
        assertThat(holder.interrupts).hasValue(1);

        var async = send("/async");
        application.next();
        long start = System.nanoTime();
        async.cancel(true);
        awaitCounts(0, 0);
        assertThat(since(start)).as("the hold of work that never lets go").isGreaterThanOrEqualTo(GRACE);
        assertDone(send("/quick"));
    }

    @Test
    void aResetHolderKeepsItsPlaceUntilItsThreadLeaves() throws Exception {
        start(Limiter.builder(1));
        var reset = send("/stubborn");
        Visit holder = application.next();
        reset.cancel(true);
        eventually(() -> holder.interrupts.get() == 1);
        var waiter = send("/quick");
        awaitCounts(1, 1);

        holder.release();
        assertDone(waiter);
    }

    @Test
    void aClosedConnectionEndsAllItsRequests() throws Exception {
        start(Limiter.builder(2));
        hold(2);
        send(5, "/hold");
        awaitCounts(2, 5);
        client.shutdownNow();
        awaitCounts(0, 0);
    }
}
