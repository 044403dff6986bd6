package dev.parley.benchmarks.channels;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Takes each measurement in a new process. */
record Launcher(int roundMillis) {
    static final Path GO_FIXTURE = Path.of("benchmarks/target/go-workloads");

    Cell measure(Row row, Contender contender) throws IOException, InterruptedException, RunnerException {
        if (!row.oneCore()) {
            return fork(row, contender);
        }
        // A child inherits its parent's affinity.
        String pid = Long.toString(ProcessHandle.current().pid());
        String allowed = lastLine("taskset", "-p", pid).replaceAll(".* |,", "");
        BigInteger firstCore = BigInteger.ONE.shiftLeft(new BigInteger(allowed, 16).getLowestSetBit());
        lastLine("taskset", "-ap", firstCore.toString(16), pid);
        try {
            return fork(row, contender);
        } finally {
            lastLine("taskset", "-ap", allowed, pid);
        }
    }

    private Cell fork(Row row, Contender contender) throws IOException, InterruptedException, RunnerException {
        return contender == Contender.GO ? go(row) : jmh(row, contender);
    }

    private Cell jmh(Row row, Contender contender) throws RunnerException {
        TimeValue iteration = TimeValue.milliseconds((long) (roundMillis / ChannelBenchmark.ROUND_LENGTH));
        Options options = new OptionsBuilder()
                .include(ChannelBenchmark.class.getName())
                .param("contender", contender.name())
                .param("row", row.name())
                .measurementTime(iteration)
                .timeout(TimeValue.milliseconds(10_000 + 50L * roundMillis))
                .syncIterations(false)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build();
        BenchmarkResult result = new Runner(options).runSingle().getAggregatedResult();
        List<Double> rounds = result.getIterationResults().stream()
                .map(round -> round.getSecondaryResults().get("message").getScore())
                .toList();
        return new Cell(rounds, total(result, "cpuNanos") / total(result, "messages"), total(result, "p99Nanos"));
    }

    private static double total(BenchmarkResult result, String counter) {
        return result.getSecondaryResults().get(counter).getScore();
    }

    /** Go is compiled ahead of time, so its warm-up only has to size the rounds. */
    private Cell go(Row row) throws IOException, InterruptedException {
        String line = lastLine(
                GO_FIXTURE.toString(),
                "-shape=" + row.shape(),
                "-size=" + row.size(),
                "-count=" + row.count(),
                "-style=" + row.style(),
                "-round=" + roundMillis + "ms",
                "-warmups=2",
                "-rounds=" + ChannelBenchmark.MEASURED_ROUNDS);
        List<Double> figures = Stream.of(line.split(" ")).map(Double::valueOf).toList();
        return new Cell(figures.subList(2, figures.size()), figures.get(0), figures.get(1));
    }

    double measure(Probe probe, Contender contender) throws IOException, InterruptedException {
        // A sleeping thread's stack is larger or smaller by how far the compiler had got when it began.
        double[] figures = new double[probe == Probe.BLOCKED ? 5 : 1];
        for (int i = 0; i < figures.length; i++) {
            figures[i] = measureOnce(probe, contender);
        }
        Arrays.sort(figures);
        return figures[figures.length / 2];
    }

    private double measureOnce(Probe probe, Contender contender) throws IOException, InterruptedException {
        return Double.parseDouble(lastLine(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms3g",
                "-Xmx3g",
                "-Djol.magicFieldOffset=true",
                "-Djol.skipHotspotSAAttach=true",
                "-Djol.skipDynamicAttach=true",
                "-cp",
                System.getProperty("java.class.path"),
                Probe.class.getName(),
                probe.name(),
                contender.name()));
    }

    /** Runs a program to its end and returns the last line that it printed. */
    String lastLine(String... command) throws IOException, InterruptedException {
        Path output = Files.createTempFile("parley-benchmark", ".txt");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            boolean ended = process.waitFor(30_000 + 50L * roundMillis, TimeUnit.MILLISECONDS);
            if (!ended || process.exitValue() != 0) {
                throw new IOException(
                        String.join(" ", command) + (ended ? " failed:\n" : " hung:\n") + Files.readString(output));
            }
            return Files.readAllLines(output).getLast();
        } finally {
            process.destroyForcibly();
            Files.delete(output);
        }
    }
}
