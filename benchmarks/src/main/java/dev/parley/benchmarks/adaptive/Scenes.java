package dev.parley.benchmarks.adaptive;

import dev.parley.benchmarks.adaptive.Play.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Prints the table of {@code docs/adaptive.md}, and draws its chart. */
public final class Scenes {
    private static final int DRAWS = 8;

    private Scenes() {}

    /** Takes the first seed, and the chart's file. */
    public static void main(String[] args) throws IOException {
        long first = Long.parseLong(args[0]);
        System.out.print("| Scene | Parley | Its worst draw |");
        Stream.of(Contender.values()).skip(1).forEach(peer -> System.out.print(" " + peer.title + " |"));
        System.out.println("\n|---|" + "--:|".repeat(Contender.values().length + 1));
        for (Scene scene : Scene.values()) {
            StringBuilder row = new StringBuilder("| " + scene.title + " |");
            for (Contender contender : Contender.values()) {
                List<Result> results = LongStream.range(first, first + DRAWS)
                        .parallel()
                        .mapToObj(seed -> new Play(scene, seed).against(contender))
                        .toList();
                var goodput = results.stream().mapToDouble(Result::goodput).summaryStatistics();
                var latency = results.stream()
                        .mapToDouble(Result::latency)
                        .filter(Double::isFinite)
                        .summaryStatistics();
                row.append(cell(goodput.getAverage(), latency.getAverage()));
                if (contender == Contender.PARLEY) {
                    row.append(cell(goodput.getMin(), latency.getMax()));
                }
            }
            System.out.println(row);
        }
        Files.writeString(Path.of(args[1]), Chart.draw(List.of(Scene.WORKERS_LOST, Scene.WORKERS_GAINED), first));
    }

    private static String cell(double goodput, double latency) {
        return String.format(Locale.ROOT, " %.1f%%, %.1fx |", 100 * goodput, latency);
    }
}
