package dev.parley.examples.limit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.limit.Limiter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class FetchesTest {
    @Test
    void aCancelClosesTheConnectionToAHungServerAndThenFreesThePlace() throws Exception {
        try (ServerSocket hung = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
                HttpClient client = HttpClient.newBuilder()
                        .proxy(HttpClient.Builder.NO_PROXY)
                        .build();
                Limiter limiter = Limiter.of(1)) {
            HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + hung.getLocalPort()))
                    .build();
            CompletableFuture<?> call = Fetches.fetch(limiter, client, request);
            try (Socket connection = hung.accept()) {
                assertThat(connection.getInputStream().read()).isEqualTo('G');
                assertThat(limiter.stats().active()).isOne();
                call.cancel(true);
                connection.getInputStream().readAllBytes();
            }
            limiter.acquire().close();
        }
    }
}
