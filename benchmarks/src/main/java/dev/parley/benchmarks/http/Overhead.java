package dev.parley.benchmarks.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.limit.Limiter;
import dev.parley.limit.OverLimit;
import dev.parley.limit.jetty.LimitHandler;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
 * <p>The contenders take turns in one server, so they share its threads and its compiled code. Each round runs each for
 * a second, in an order that rotates, and is compared with its own bare run, so that drift cancels out.
 */
final class Overhead {
    private static final int LIMIT = 1_024;
    private static final int WARM_UP_ROUNDS = 4;
    private static final Pattern RATE = Pattern.compile("Requests/sec:\\s+([\\d.]+)");

    private Overhead() {}

    private record Contender(String name, Handler handler, double[] rates) {}

    static void report(int rounds) throws Exception {
        QoSHandler qos = new QoSHandler(new Hello());
        qos.setMaxRequestCount(LIMIT);
        List<Contender> contenders = new ArrayList<>();
        contenders.add(new Contender("Bare Jetty", new Hello(), new double[rounds]));
        for (OverLimit policy : List.of(OverLimit.BLOCK, OverLimit.KILL_OLD)) {
            Handler limited = new LimitHandler(Limiter.of(LIMIT, policy), new Hello());
            contenders.add(new Contender("`LimitHandler`, `" + policy + "`", limited, new double[rounds]));
        }
        contenders.add(new Contender("`QoSHandler`", qos, new double[rounds]));

        Turns turns = new Turns(contenders.stream().map(Contender::handler).toList());
        LoopbackServer server = LoopbackServer.start(turns, new QueuedThreadPool());
        for (int round = -WARM_UP_ROUNDS; round < rounds; round++) {
            for (int i = 0; i < contenders.size(); i++) {
                Contender contender = contenders.get(Math.floorMod(round + i, contenders.size()));
                turns.current = contender.handler();
                contender.rates()[Math.max(round, 0)] = wrk(server.port());
            }
        }
        server.server().stop();
        print(contenders);
    }

    private static void print(List<Contender> contenders) {
        double[] bare = contenders.getFirst().rates();
        System.out.println("| Handler | Requests/s (median) | Share of bare (median) | Quartiles of the share |");
        System.out.println("|---|--:|--:|--:|");
        for (Contender contender : contenders) {
            double[] shares = IntStream.range(0, bare.length)
                    .mapToDouble(round -> 100 * contender.rates()[round] / bare[round])
                    .toArray();
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %,.0f | %.1f%% | %.1f%% to %.1f%% |%n",
                    contender.name(),
                    quantile(contender.rates(), 0.5),
                    quantile(shares, 0.5),
                    quantile(shares, 0.25),
                    quantile(shares, 0.75));
        }
        System.out.println();
    }

    /** Gives the value of the nearest rank, or NaN if there are none. */
    static double quantile(double[] values, double fraction) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return sorted.length == 0 ? Double.NaN : sorted[(int) Math.ceil(fraction * sorted.length) - 1];
    }

    private static double wrk(int port) throws IOException, InterruptedException {
        Process wrk = new ProcessBuilder("wrk", "-t1", "-c32", "-d1s", "http://" + LoopbackServer.HOST + ":" + port)
                .redirectErrorStream(true)
                .start();
        String output = new String(wrk.getInputStream().readAllBytes(), UTF_8);
        Matcher rate = RATE.matcher(output);
        if (wrk.waitFor() != 0 || output.contains("Non-2xx") || output.contains("Socket errors") || !rate.find()) {
            throw new IllegalStateException("wrk did not get a 200 for every request:\n" + output);
        }
        return Double.parseDouble(rate.group(1));
    }

    /** Passes requests to the contender whose turn it is. */
    private static final class Turns extends Handler.Sequence {
        /** Written by the main thread, between runs. */
        private volatile Handler current;

        Turns(List<Handler> handlers) {
            super(handlers);
            current = handlers.getFirst();
        }

        @Override
        public boolean handle(Request request, Response response, Callback callback) throws Exception {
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
