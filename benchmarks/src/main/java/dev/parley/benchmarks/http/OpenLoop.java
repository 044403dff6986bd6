package dev.parley.benchmarks.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Clients who arrive at random, at a set rate, whatever the server does. Latency counts from when a request was due, so
 * a late generator cannot hide a slow server.
 */
final class OpenLoop {
    /** When a client gives up and closes its connection. */
    static final int PATIENCE_MILLIS = 1_000;

    private final int port;
    private final Deque<Socket> idle = new ConcurrentLinkedDeque<>();

    /**
     * What the measured requests met with.
     *
     * @param goodput how many a second got a 200 in time
     * @param p99 the 99th percentile, in milliseconds, of those that got no 503, with {@link #PATIENCE_MILLIS} for one
     *     that gave up; NaN if fewer than 1% of them are left
     */
    record Result(double goodput, double p99) {}

    private record Answer(int status, double millis) {}

    OpenLoop(int port) {
        this.port = port;
    }

    Result run(double rate, double shareThatHangs, Duration settle, Duration measure)
            throws InterruptedException, ExecutionException, IOException {
        SplittableRandom random = new SplittableRandom(1);
        List<Future<Answer>> measured = new ArrayList<>();
        long start = System.nanoTime();
        try (ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor()) {
            for (long at = 0;
                    at < settle.plus(measure).toNanos();
                    at += (long) (random.nextExponential() * 1e9 / rate)) {
                long due = start + at;
                int slices = random.nextDouble() < shareThatHangs ? 0 : Service.MEAN_SLICES + random.nextInt(-2, 3);
                Thread.sleep(Duration.ofNanos(due - System.nanoTime()));
                Future<Answer> answer = clients.submit(() -> request(due, slices));
                if (at >= settle.toNanos()) {
                    measured.add(answer);
                }
            }
        }
        for (Socket socket : idle) {
            socket.close();
        }
        List<Answer> answers = new ArrayList<>();
        for (Future<Answer> answer : measured) {
            answers.add(answer.get());
        }
        double[] latencies = answers.stream()
                .filter(answer -> answer.status() != 503)
                .mapToDouble(Answer::millis)
                .sorted()
                .toArray();
        long good = answers.stream()
                .filter(answer -> answer.status() == 200 && answer.millis() < PATIENCE_MILLIS)
                .count();
        return new Result(
                good * 1e9 / measure.toNanos(),
                latencies.length * 100 < answers.size()
                        ? Double.NaN
                        : latencies[Math.ceilDiv(latencies.length * 99, 100) - 1]);
    }

    private Answer request(long due, int slices) throws IOException {
        Socket reused = idle.pollLast();
        Socket socket = reused == null ? new Socket(LoopbackServer.HOST, port) : reused;
        socket.setSoTimeout(PATIENCE_MILLIS);
        socket.getOutputStream().write(("GET /" + slices + " HTTP/1.1\r\nHost: test\r\n\r\n").getBytes(US_ASCII));
        String response;
        try {
            response = read(socket);
        } catch (SocketTimeoutException gaveUp) {
            socket.close();
            return new Answer(0, PATIENCE_MILLIS);
        }
        double millis = Math.min(PATIENCE_MILLIS, (System.nanoTime() - due) / 1e6);
        if (response.contains("Connection: close")) {
            socket.close();
        } else {
            idle.addLast(socket);
        }
        int status = Integer.parseInt(response, 9, 12, 10);
        if (status != 200 && status != 503) {
            throw new IOException("Neither a 200 nor a 503:\n" + response);
        }
        return new Answer(status, millis);
    }

    /** Reads one response. Every one here has a declared length. */
    private static String read(Socket socket) throws IOException {
        byte[] buffer = new byte[2_048];
        int filled = 0;
        while (true) {
            int count = socket.getInputStream().read(buffer, filled, buffer.length - filled);
            if (count <= 0) {
                throw new IOException("The response was cut off after " + filled + " bytes");
            }
            filled += count;
            String text = new String(buffer, 0, filled, US_ASCII);
            int blankLine = text.indexOf("\r\n\r\n");
            if (blankLine >= 0) {
                int digits = text.indexOf("Content-Length: ") + "Content-Length: ".length();
                if (filled >= blankLine + 4 + Integer.parseInt(text, digits, text.indexOf('\r', digits), 10)) {
                    return text;
                }
            }
        }
    }
}
