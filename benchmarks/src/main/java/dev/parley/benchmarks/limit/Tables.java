package dev.parley.benchmarks.limit;

import dev.parley.benchmarks.channels.Cores;
import java.util.Arrays;
import java.util.Locale;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Measures the limiter beside its peers, and prints the tables of {@code docs/limiter.md}. */
public final class Tables {
    private static final Cores CORES = new Cores();

    private Tables() {}

    public static void main(String[] args) throws Exception {
        System.out.printf(
                "%d cores, %s %s.%n%n",
                Runtime.getRuntime().availableProcessors(), System.getProperty("java.vendor"), Runtime.version());
        System.out.print("| ns per call | Threads |");
        Arrays.stream(Contender.values()).forEach(contender -> System.out.print(" " + contender.title + " |"));
        System.out.println("\n|---|---|" + "--:|".repeat(Contender.values().length));
        for (Load load : Load.values()) {
            costs(load, false);
            costs(load, true);
        }
        System.out.println("\n| ns per request | 10 keys | 100,000 keys |\n|---|--:|--:|");
        keys("No queue", 0);
        keys("Behind 100,000 waiters", 100_000);
        System.out.println("\n| ms to refuse, every carrier busy | Median | Worst |\n|---|--:|--:|");
        refusals("Inline", false);
        refusals("Own thread", true);
        System.out.println("\nCells measured with the cores far apart: " + CORES.cellsFarApart());
    }

    private static void costs(Load load, boolean virtual) throws Exception {
        StringBuilder row = new StringBuilder("| " + load.title + " | " + (virtual ? "virtual" : "platform") + " |");
        for (Contender contender : Contender.values()) {
            row.append(
                    load.suits(contender)
                            ? String.format(
                                    Locale.ROOT, " %,.0f |", CORES.whileClose(() -> nanos(contender, load, virtual)))
                            : " |");
        }
        System.out.println(row);
    }

    private static double nanos(Contender contender, Load load, boolean virtual) throws RunnerException {
        Options options = new OptionsBuilder()
                .include(LimiterBenchmark.class.getName())
                .param("contender", contender.name())
                .param("load", load.name())
                .param("virtual", Boolean.toString(virtual))
                .syncIterations(false)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build();
        return new Runner(options)
                .runSingle()
                .getSecondaryResults()
                .get("calls")
                .getStatistics()
                .getPercentile(50);
    }

    private static void keys(String title, int waiters) throws RunnerException {
        Options options = new OptionsBuilder()
                .include(KeysBenchmark.class.getName())
                .param("waiters", Integer.toString(waiters))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build();
        System.out.print("| " + title + " |");
        new Runner(options)
                .run()
                .forEach(result -> System.out.printf(
                        Locale.ROOT,
                        " %,.0f |",
                        result.getPrimaryResult().getStatistics().getPercentile(50)));
        System.out.println();
    }

    private static void refusals(String title, boolean ownThread) throws InterruptedException {
        double[] millis = RefusalLatency.measure(ownThread);
        System.out.printf(
                Locale.ROOT, "| %s | %.2f | %.2f |%n", title, millis[millis.length / 2], millis[millis.length - 1]);
    }
}
