package dev.parley.benchmarks.channels;

import static dev.parley.benchmarks.channels.Contender.GO;
import static dev.parley.benchmarks.channels.Contender.JDK;
import static dev.parley.benchmarks.channels.Contender.JOX;
import static dev.parley.benchmarks.channels.Contender.KOTLIN;
import static dev.parley.benchmarks.channels.Contender.PARLEY;

import dev.parley.benchmarks.channels.Row.Shape;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The results as Markdown. */
final class Report {
    private static final Set<Contender> JAVA_PEERS = EnumSet.of(JOX, JDK);
    private static final Set<Contender> CHOOSING_PEERS = EnumSet.of(JOX, KOTLIN, GO);
    private static final Set<Contender> ALL_PEERS = EnumSet.complementOf(EnumSet.of(PARLEY));

    private final Results results;
    private final StringBuilder text = new StringBuilder();

    private Report(Results results) {
        this.results = results;
    }

    static String of(Results results, List<Section> sections) {
        Report report = new Report(results);
        if (!results.failures.isEmpty()) {
            report.text.append("\n**Failed, and left out below:** " + String.join(", ", results.failures) + "\n");
        }
        report.means();
        report.losses();
        for (Section section : sections) {
            report.times(section);
        }
        report.probes();
        report.costs();
        return report.text.toString();
    }

    private void means() {
        List<Row> core = Section.CORE.rows();
        List<Row> all = List.copyOf(results.cells.keySet());
        List<List<String>> lines = new ArrayList<>();
        mean(lines, "Virtual threads", "Jox", core, EnumSet.of(JOX));
        mean(lines, "Virtual threads", "the better of Jox and the JDK", core, JAVA_PEERS);
        mean(lines, "All", "the better of Jox and the JDK", all, JAVA_PEERS);
        mean(lines, "Virtual threads, with a choice", "the best of Jox, Kotlin and Go", choices(core), CHOOSING_PEERS);
        mean(lines, "All with a choice", "the best of Jox, Kotlin and Go", choices(all), CHOOSING_PEERS);
        mean(lines, "Virtual threads", "the best of all four", core, ALL_PEERS);
        table("Geometric means", List.of("Rows", "Against, row by row", "Count", "Parley's speed"), lines);
    }

    private static List<Row> choices(List<Row> rows) {
        return rows.stream()
                .filter(row -> row.shape().choosesAmongChannels() || row.shape() == Shape.TIMED)
                .toList();
    }

    private void mean(List<List<String>> lines, String title, String against, List<Row> rows, Set<Contender> peers) {
        var logs = rows.stream()
                .flatMap(row -> results.speedup(row, peers).stream())
                .mapToDouble(Math::log)
                .summaryStatistics();
        if (logs.getCount() > 0) {
            lines.add(List.of(title, against, Long.toString(logs.getCount()), ratio(Math.exp(logs.getAverage()))));
        }
    }

    private void losses() {
        List<List<String>> lines = new ArrayList<>();
        results.cells.forEach((row, cells) -> {
            List<String> winners = new ArrayList<>();
            for (Contender peer : ALL_PEERS) {
                results.speedup(row, Set.of(peer)).filter(speed -> speed < 1).ifPresent(speed -> {
                    boolean clear = cells.get(PARLEY).clearlySlowerThan(cells.get(peer));
                    winners.add(peer.title + " " + ratio(speed) + (clear ? "" : " (within noise)"));
                });
            }
            if (!winners.isEmpty()) {
                lines.add(List.of(code(row), String.join(", ", winners)));
            }
        });
        table("Rows that Parley loses", List.of("Row", "Parley's speed against"), lines);
    }

    private void times(Section section) {
        List<List<String>> lines = new ArrayList<>();
        for (Row row : section.rows()) {
            List<String> line = line(code(row), results.of(row), cell -> number(cell.nanos()));
            line.add(results.speedup(row, JAVA_PEERS).map(Report::ratio).orElse(""));
            line.add(results.speedup(row, ALL_PEERS).map(Report::ratio).orElse(""));
            lines.add(line);
        }
        table(section.title(), header("ns per message", "Against best Java", "Against best of all"), lines);
    }

    private void probes() {
        List<List<String>> lines = new ArrayList<>();
        results.probes.forEach((probe, figures) -> {
            List<String> line = line(probe.title, figures, Report::number);
            boolean comparable = figures.containsKey(PARLEY) && figures.getOrDefault(JDK, 0.0) >= 1;
            line.add(comparable ? ratio(figures.get(PARLEY) / figures.get(JDK)) : "");
            lines.add(line);
        });
        table("Memory, and CPU when nearly idle", header("Less is better", "Parley ÷ JDK"), lines);
    }

    private void costs() {
        List<List<String>> lines = new ArrayList<>();
        results.cells.forEach((row, cells) -> lines.add(
                line(code(row), cells, cell -> number(cell.cpuNanos()) + " / " + number(cell.p99Nanos() / 1e3))));
        table("CPU time and latency", header("CPU ns per message / p99 hand-off µs"), lines);
    }

    private static List<String> header(String first, String... last) {
        List<String> header = new ArrayList<>(List.of(first));
        EnumSet.allOf(Contender.class).forEach(contender -> header.add(contender.title));
        header.addAll(List.of(last));
        return header;
    }

    private static <T> List<String> line(String first, Map<Contender, T> figures, Function<T, String> show) {
        List<String> line = new ArrayList<>(List.of(first));
        for (Contender contender : Contender.values()) {
            line.add(Optional.ofNullable(figures.get(contender)).map(show).orElse(""));
        }
        return line;
    }

    /** Leaves out a table with no lines, and the columns that are empty in all of them. */
    private void table(String title, List<String> header, List<List<String>> lines) {
        if (lines.isEmpty()) {
            return;
        }
        List<Integer> used = IntStream.range(0, header.size())
                .filter(column ->
                        lines.stream().anyMatch(line -> !line.get(column).isEmpty()))
                .boxed()
                .toList();
        Function<List<String>, String> markdown =
                line -> used.stream().map(line::get).collect(Collectors.joining(" | ", "| ", " |\n"));
        text.append("\n## " + title + "\n\n" + markdown.apply(header));
        text.append("|---" + "|--:".repeat(used.size() - 1) + "|\n");
        lines.forEach(line -> text.append(markdown.apply(line)));
    }

    private static String code(Row row) {
        return "`" + row.name() + "`";
    }

    private static String ratio(double ratio) {
        return String.format(Locale.ROOT, "%.2f×", ratio);
    }

    static String number(double value) {
        return String.format(Locale.ROOT, value < 10 ? "%.1f" : "%,.0f", value);
    }
}
