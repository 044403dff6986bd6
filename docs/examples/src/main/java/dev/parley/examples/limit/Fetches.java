package dev.parley.examples.limit;

import dev.parley.limit.Limiter;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;

/** Calls a service through a limiter, with no thread. */
@SuppressWarnings("FutureReturnValueIgnored") // Cancelling does not throw.
public final class Fetches {
    private Fetches() {}

    public static CompletableFuture<HttpResponse<String>> fetch(
            Limiter limiter, HttpClient client, HttpRequest request) {
        return limiter.callAsync(permit -> {
            var response = client.sendAsync(request, HttpResponse.BodyHandlers.ofString());
            permit.stoppedEvent().syncAsync().thenRun(() -> response.cancel(true));
            return response;
        });
    }
}
