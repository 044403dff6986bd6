package dev.parley.benchmarks.toolkit;

import dev.parley.benchmarks.toolkit.ManyThreads.Box;
import dev.parley.benchmarks.toolkit.ManyThreads.Bridges;
import dev.parley.benchmarks.toolkit.ManyThreads.FanOut;
import dev.parley.benchmarks.toolkit.ManyThreads.Permits;
import dev.parley.benchmarks.toolkit.ManyThreads.RoundTrip;
import dev.parley.benchmarks.toolkit.OneThread.Batch;
import dev.parley.benchmarks.toolkit.OneThread.Dropping;
import dev.parley.benchmarks.toolkit.OneThread.ReadSet;
import dev.parley.benchmarks.toolkit.OneThread.SetChurn;
import dev.parley.benchmarks.toolkit.OneThread.SetOnce;
import dev.parley.benchmarks.toolkit.OneThread.SetSync;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs the toolkit's benchmarks, or those whose classes the arguments name, and prints a Markdown table. */
public final class Table {
    private static final List<Row> ROWS = List.of(
            new Row(SetSync.class, "`EventSet`: a send and a sync", "members", ""),
            new Row(SetChurn.class, "`EventSet`: add, poll and remove", "members", ""),
            new Row(Permits.class, "`EventSemaphore`: acquire and release", "threads", "fair `Semaphore`"),
            new Row(Box.class, "`MVar`: take and put", "threads", "fair `ArrayBlockingQueue`"),
            new Row(ReadSet.class, "`IVar`: read once set", "readers", "`CompletableFuture.get`"),
            new Row(SetOnce.class, "`IVar`: set, read by `syncAsync`", "readers", "`CompletableFuture.thenApply`"),
            new Row(FanOut.class, "`Broadcast`: one value to all", "subscribers", "`SubmissionPublisher`"),
            new Row(Batch.class, "Fill, then `receiveBatch`", "values", "`drainTo`"),
            new Row(Dropping.class, "`dropOldest`: send when full", "capacity", "`poll` and `offer`"),
            new Row(Bridges.class, "A value out through `Flow` and back", "capacity", "`SubmissionPublisher`, a queue"),
            new Row(RoundTrip.class, "`readable`: a round trip on pipes", "idle pipes", "blocking `read`"));

    private record Row(Class<?> type, String job, String unit, String peer) {}

    private Table() {}

    public static void main(String[] names) throws RunnerException {
        System.out.println("| Job | Size | Parley, ns | JDK, ns | Parley ÷ JDK | The JDK's way |");
        System.out.println("|---|---|--:|--:|--:|---|");
        for (Row row : ROWS) {
            if (names.length == 0 || List.of(names).contains(row.type.getSimpleName())) {
                print(row);
            }
        }
    }

    private static void print(Row row) throws RunnerException {
        Map<Integer, Double> ours = new TreeMap<>();
        Map<Integer, Double> theirs = new TreeMap<>();
        for (RunResult result : new Runner(new OptionsBuilder()
                        .include(row.type.getCanonicalName() + "\\.")
                        .mode(Mode.AverageTime)
                        .timeUnit(TimeUnit.NANOSECONDS)
                        .forks(1)
                        .warmupIterations(1)
                        .warmupTime(TimeValue.milliseconds(1_100))
                        .measurementIterations(5)
                        .measurementTime(TimeValue.milliseconds(120))
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .run()) {
            (result.getParams().getBenchmark().endsWith(".parley") ? ours : theirs)
                    .put(
                            Integer.valueOf(result.getParams().getParam("size")),
                            result.getPrimaryResult().getStatistics().getPercentile(50));
        }
        ours.forEach((size, nanos) -> {
            Double peer = theirs.get(size);
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %s: %,d | %s | %s | %s | %s |%n",
                    row.job,
                    row.unit,
                    size,
                    figure(nanos),
                    peer == null ? "" : figure(peer),
                    peer == null ? "" : figure(nanos / peer),
                    row.peer);
        });
    }

    private static String figure(double value) {
        return String.format(Locale.ROOT, value < 10 ? "%.1f" : "%,.0f", value);
    }
}
