package dev.parley.benchmarks.http;

import static dev.parley.limit.OverLimit.BLOCK;
import static dev.parley.limit.OverLimit.KILL_NEW;
import static dev.parley.limit.OverLimit.KILL_OLD;

import dev.parley.benchmarks.http.OpenLoop.Result;
import dev.parley.limit.Limiter;
import dev.parley.limit.OverLimit;
import dev.parley.limit.jetty.LimitHandler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.handler.QoSHandler;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/**
 * What each policy makes of more load than the service can take. At each load every contender has a fresh server, and
 * all run side by side, on the same arrivals.
 */
final class Overload {
    /** Multiples of the service's capacity. */
    static final List<Double> LOADS = List.of(0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0);

    private static final double LOAD_WITH_HANGS = 0.5;
    private static final double SHARE_THAT_HANGS = 0.05;
    private static final Duration SETTLE = Duration.ofSeconds(3);
    private static final Duration MEASURE = Duration.ofSeconds(7);
    private static final Duration MAX_WAIT = Duration.ofMillis(250);
    private static final Duration PROTECT_FOR = Duration.ofMillis(200);

    private static final List<Contender> CONTENDERS = List.of(
            new Contender("No limiter", service -> service),
            limited("BLOCK", BLOCK, builder -> builder),
            limited("BLOCK, maxWait", BLOCK, builder -> builder.maxWait(MAX_WAIT)),
            new Contender("QoSHandler, maxSuspend", Overload::qos),
            limited("KILL_NEW", KILL_NEW, builder -> builder),
            limited("KILL_OLD", KILL_OLD, builder -> builder),
            limited("KILL_OLD, protectFor", KILL_OLD, builder -> builder.protectFor(PROTECT_FOR)),
            limited(
                    "KILL_OLD, protectFor, maxWait",
                    KILL_OLD,
                    builder -> builder.protectFor(PROTECT_FOR).maxWait(MAX_WAIT)));

    private Overload() {}

    private record Contender(String name, UnaryOperator<Handler> inFront) {}

    /** A contender's results: one for each load, and last the one with hangs. */
    record Row(String name, List<Result> results) {}

    static List<Row> report() throws Exception {
        List<Row> rows = CONTENDERS.stream()
                .map(contender -> new Row(contender.name(), new ArrayList<>()))
                .toList();
        round(2, 0, Duration.ofSeconds(1));
        for (int i = 0; i <= LOADS.size(); i++) {
            List<Result> results = i < LOADS.size()
                    ? round(LOADS.get(i), 0, MEASURE)
                    : round(LOAD_WITH_HANGS, SHARE_THAT_HANGS, MEASURE);
            for (int j = 0; j < rows.size(); j++) {
                rows.get(j).results().add(results.get(j));
            }
        }
        print("Goodput, requests/s", rows, result -> String.format(Locale.ROOT, "%.0f", result.goodput()));
        print("p99, ms", rows, Overload::p99);
        return rows;
    }

    static String times(double load) {
        return Double.toString(load).replaceAll("\\.0$", "") + "x";
    }

    private static List<Result> round(double load, double shareThatHangs, Duration measure) throws Exception {
        List<LoopbackServer> servers = new ArrayList<>();
        List<Callable<Result>> runs = new ArrayList<>();
        for (Contender contender : CONTENDERS) {
            // Virtual threads, so that the size of the pool is not a limiter too.
            QueuedThreadPool pool = new QueuedThreadPool();
            pool.setVirtualThreadsExecutor(Executors.newVirtualThreadPerTaskExecutor());
            LoopbackServer server = LoopbackServer.start(contender.inFront().apply(new Service()), pool);
            servers.add(server);
            runs.add(() -> new OpenLoop(server.port()).run(load * Service.CAPACITY, shareThatHangs, SETTLE, measure));
        }
        List<Result> results = new ArrayList<>();
        try (ExecutorService generators = Executors.newCachedThreadPool()) {
            for (Future<Result> run : generators.invokeAll(runs)) {
                results.add(run.get());
            }
        }
        for (LoopbackServer server : servers) {
            server.server().stop();
        }
        return results;
    }

    private static void print(String title, List<Row> rows, Function<Result, String> cell) {
        String loads = LOADS.stream().map(Overload::times).collect(Collectors.joining(" | "));
        System.out.printf("| %s | %s | %s with hangs |%n", title, loads, times(LOAD_WITH_HANGS));
        System.out.println("|---|" + "--:|".repeat(LOADS.size() + 1));
        for (Row row : rows) {
            String cells = row.results().stream().map(cell).collect(Collectors.joining(" | "));
            System.out.printf("| %s | %s |%n", row.name(), cells);
        }
        System.out.println();
    }

    private static String p99(Result result) {
        if (Double.isNaN(result.p99())) {
            return "none";
        }
        return result.p99() < OpenLoop.PATIENCE_MILLIS ? String.format(Locale.ROOT, "%.0f", result.p99()) : "gave up";
    }

    private static Contender limited(String name, OverLimit policy, UnaryOperator<Limiter.Builder> settings) {
        Limiter.Builder builder =
                settings.apply(Limiter.builder(Service.WORKERS).overLimit(policy));
        return new Contender(name, service -> new LimitHandler(builder.build(), service));
    }

    private static Handler qos(Handler service) {
        QoSHandler qos = new QoSHandler(service);
        qos.setMaxRequestCount(Service.WORKERS);
        qos.setMaxSuspend(MAX_WAIT);
        return qos;
    }
}
