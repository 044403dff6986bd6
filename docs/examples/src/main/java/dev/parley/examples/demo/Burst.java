package dev.parley.examples.demo;

import dev.parley.events.task.Task;
import dev.parley.limit.OverLimit;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A few requests to every route at once, and what became of each. */
final class Burst {
    static final int REQUESTS = 6;
    static final Duration GAP = Duration.ofMillis(80);

    private final DemoServer server;
    private final HttpClient client;
    private final long start = System.nanoTime();
    private final Map<String, List<Task<Bar>>> requests = new LinkedHashMap<>();

    private Burst(DemoServer server, HttpClient client) {
        this.server = server;
        this.client = client;
    }

    /** Sends the requests, and returns when all have reached their limiters. */
    static Burst send(DemoServer server, HttpClient client) throws InterruptedException {
        Burst burst = new Burst(server, client);
        for (int number = 1; number <= REQUESTS; number++) {
            Task.sleep(GAP.multipliedBy(number - 1).minusNanos(System.nanoTime() - burst.start));
            for (OverLimit policy : OverLimit.values()) {
                String route = DemoServer.route(policy);
                burst.request(route, route + "/" + number);
            }
            // So that they arrive in the order in which they are drawn, however busy the machine is.
            for (OverLimit policy : OverLimit.values()) {
                while (server.arrivals(policy) < number) {
                    Task.sleep(Duration.ofMillis(1));
                }
            }
            if (number > REQUESTS - 3) {
                burst.request(DemoServer.FILE, DemoServer.FILE);
            }
        }
        return burst;
    }

    /** Waits for the answers on a route. */
    List<Bar> bars(String route) throws InterruptedException {
        List<Bar> bars = new ArrayList<>();
        for (Task<Bar> request : requests.getOrDefault(route, List.of())) {
            bars.add(request.join());
        }
        return bars;
    }

    private void request(String route, String path) {
        long sent = System.nanoTime();
        requests.computeIfAbsent(route, first -> new ArrayList<>()).add(Task.spawn(path, () -> {
            int status = fetch(path);
            long answered = System.nanoTime();
            long admitted = Math.min(answered, server.admittedAt(path, status == 200 ? sent : answered));
            return new Bar(sent - start, admitted - start, answered - start, status);
        }));
    }

    private int fetch(String path) throws IOException, InterruptedException {
        try {
            return client.send(HttpRequest.newBuilder(server.uri(path)).build(), HttpResponse.BodyHandlers.discarding())
                    .statusCode();
        } catch (IOException cutOff) {
            // An eviction that comes in the middle of a response can only end the connection.
            if (path.startsWith(DemoServer.route(OverLimit.KILL_OLD))) {
                return 503;
            }
            throw cutOff;
        }
    }
}
