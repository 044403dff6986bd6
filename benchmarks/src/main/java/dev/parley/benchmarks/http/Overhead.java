package dev.parley.benchmarks.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.limit.Limiter;
import dev.parley.limit.OverLimit;
import dev.parley.limit.jetty.LimitHandler;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.QoSHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/**
 * What a limiter that is never full costs Jetty, under wrk.
 *
 * <p>The contenders take short turns in one server, under one run of wrk, so they share its threads, its compiled code
 * and the machine's moods. Each round gives each a turn, in a shuffled order, and is compared with its own bare turn.
 */
final class Overhead {
    private static final int LIMIT = 1_024;
    private static final int TURN_MILLIS = 50;
    private static final int WARM_UP_SECONDS = 15;

    private Overhead() {}

    private record Contender(String name, Handler handler, List<Double> rates) {
        double mean() {
            return rates.stream().mapToDouble(rate -> rate).average().orElseThrow();
        }
    }

    static void report(int seconds) throws Exception {
        QoSHandler qos = new QoSHandler(new Hello());
        qos.setMaxRequestCount(LIMIT);
        List<Contender> contenders = new ArrayList<>();
        contenders.add(new Contender("Bare Jetty", new Hello(), new ArrayList<>()));
        for (OverLimit policy : List.of(OverLimit.BLOCK, OverLimit.KILL_OLD)) {
            Handler limited = new LimitHandler(Limiter.of(LIMIT, policy), new Hello());
            contenders.add(new Contender("`LimitHandler`, `" + policy + "`", limited, new ArrayList<>()));
        }
        contenders.add(new Contender("`QoSHandler`", qos, new ArrayList<>()));

        Turns turns = new Turns(contenders.stream().map(Contender::handler).toList());
        LoopbackServer server = LoopbackServer.start(turns, new QueuedThreadPool());
        measure(contenders, turns, server.port(), WARM_UP_SECONDS);
        contenders.forEach(contender -> contender.rates().clear());
        measure(contenders, turns, server.port(), seconds);
        server.server().stop();
        print(contenders);
    }

    private static void measure(List<Contender> contenders, Turns turns, int port, int seconds)
            throws IOException, InterruptedException {
        String url = "http://" + LoopbackServer.HOST + ":" + port;
        Process wrk = new ProcessBuilder("wrk", "-t1", "-c32", "-d" + (seconds + 1) + "s", url)
                .redirectErrorStream(true)
                .start();
        Thread.sleep(300);
        List<Contender> order = new ArrayList<>(contenders);
        Random random = new Random(1);
        for (long end = System.nanoTime() + seconds * 1_000_000_000L; System.nanoTime() - end < 0; ) {
            Collections.shuffle(order, random);
            for (Contender contender : order) {
                turns.current = contender.handler();
                long start = System.nanoTime();
                long before = turns.served.sum();
                Thread.sleep(TURN_MILLIS);
                contender.rates().add((turns.served.sum() - before) * 1e9 / (System.nanoTime() - start));
            }
        }
        String output = new String(wrk.getInputStream().readAllBytes(), UTF_8);
        if (wrk.waitFor() != 0 || output.contains("Non-2xx") || output.contains("Socket errors")) {
            throw new IllegalStateException("wrk did not get a 200 for every request:\n" + output);
        }
    }

    private static void print(List<Contender> contenders) {
        Contender bare = contenders.getFirst();
        int rounds = bare.rates().size();
        System.out.println("| Handler | Requests/s | Share of bare | 95% interval |");
        System.out.println("|---|--:|--:|--:|");
        for (Contender contender : contenders) {
            double share = contender.mean() / bare.mean();
            double squares = IntStream.range(0, rounds)
                    .mapToDouble(i -> Math.pow(
                            contender.rates().get(i) - share * bare.rates().get(i), 2))
                    .sum();
            double margin = 1.96 * Math.sqrt(squares / (rounds - 1) / rounds) / bare.mean();
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %,.0f | %.1f%% | %.1f%% to %.1f%% |%n",
                    contender.name(),
                    contender.mean(),
                    100 * share,
                    100 * (share - margin),
                    100 * (share + margin));
        }
        System.out.println();
    }

    /** Passes requests to the contender whose turn it is. */
    private static final class Turns extends Handler.Sequence {
        private final LongAdder served = new LongAdder();

        /** Written by the main thread, between turns. */
        private volatile Handler current;

        Turns(List<Handler> handlers) {
            super(handlers);
            current = handlers.getFirst();
        }

        @Override
        public boolean handle(Request request, Response response, Callback callback) throws Exception {
            served.increment();
            return current.handle(request, response, callback);
        }
    }

    /** The least that a handler can do, which makes a limiter's share the most that it can be. */
    private static final class Hello extends Handler.Abstract {
        @Override
        public boolean handle(Request request, Response response, Callback callback) {
            Content.Sink.write(response, true, "Hello\n", callback);
            return true;
        }
    }
}
