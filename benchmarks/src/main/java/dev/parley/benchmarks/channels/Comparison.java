package dev.parley.benchmarks.channels;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Runs the rows, each contender in turn, and reports. {@code benchmarks/run --help} describes the options. */
public final class Comparison {
    private static final Map<String, String> DEFAULTS =
            Map.of("--only", "", "--libs", "", "--round", "100", "--forks", "1", "--seed", "1", "--out", "");
    private static final String PAGE = "channel-benchmarks";

    private final Map<String, String> options = new HashMap<>(DEFAULTS);
    private final String command;
    private final List<Section> sections = new ArrayList<>();
    private final List<Probe> probes = new ArrayList<>();
    private final Set<Contender> contenders = EnumSet.noneOf(Contender.class);
    private final Launcher launcher;
    private final int forks;
    private final Cores cores = new Cores();
    private final Results results = new Results();

    private Comparison(String[] args) {
        for (int i = 0; i < args.length; i += 2) {
            if (!DEFAULTS.containsKey(args[i]) || i + 1 == args.length) {
                throw new IllegalArgumentException("The option " + args[i] + " is unknown, or lacks its value");
            }
            options.put(args[i], args[i + 1]);
        }
        command = ("benchmarks/run " + String.join(" ", args)).strip();
        launcher = new Launcher(number("--round", 10));
        forks = number("--forks", 1);
        chooseRows(list("--only"), Section.all(number("--seed", 0)));
        chooseContenders(list("--libs"));
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Comparison comparison;
        try {
            comparison = new Comparison(args);
        } catch (IllegalArgumentException refused) {
            System.err.println(refused.getMessage() + ". See benchmarks/run --help.");
            System.exit(2);
            return;
        }
        comparison.measure();
        comparison.report();
        System.exit(comparison.results.failures.isEmpty() ? 0 : 1);
    }

    private int number(String option, int least) {
        String value = options.get(option);
        if (!value.matches("\\d{1,9}") || Integer.parseInt(value) < least) {
            throw new IllegalArgumentException(option + " takes a whole number from " + least + " up, not " + value);
        }
        return Integer.parseInt(value);
    }

    private List<String> list(String option) {
        return options.get(option).isEmpty()
                ? List.of()
                : List.of(options.get(option).split(","));
    }

    private void chooseRows(List<String> only, List<Section> all) {
        List<String> rows = new ArrayList<>(only);
        for (Section section : all) {
            if (only.isEmpty() || rows.remove(section.key())) {
                sections.add(section);
            }
        }
        for (Probe probe : Probe.values()) {
            if (only.isEmpty() || rows.remove(probe.name().toLowerCase(Locale.ROOT)) || only.contains("probes")) {
                probes.add(probe);
            }
        }
        rows.remove("probes");
        if (!rows.isEmpty()) {
            sections.add(Section.of("", "Chosen rows", String.join(" ", rows)));
        }
    }

    private void chooseContenders(List<String> names) {
        names.forEach(name -> contenders.add(Row.constant(Contender.class, name)));
        if (names.isEmpty()) {
            contenders.addAll(EnumSet.allOf(Contender.class));
        }
        if (!Files.exists(Launcher.GO_FIXTURE) && contenders.remove(Contender.GO)) {
            System.err.println("Go is left out: put go on the PATH to include it.");
        }
    }

    private void measure() {
        sections.stream().flatMap(section -> section.rows().stream()).distinct().forEach(this::measure);
        for (Probe probe : probes) {
            Map<Contender, Double> figures = new EnumMap<>(Contender.class);
            results.probes.put(probe, figures);
            contenders.stream()
                    .filter(probe::covers)
                    .forEach(contender -> attempt(probe.name(), contender, () -> launcher.measure(probe, contender))
                            .ifPresent(figure -> figures.put(contender, figure)));
            progress(probe.name(), figures, figure -> figure);
        }
    }

    /** The contenders take turns, so that a change in the machine's load falls on all of them. */
    private void measure(Row row) {
        Map<Contender, List<Cell>> forked = new EnumMap<>(Contender.class);
        for (int fork = 0; fork < forks; fork++) {
            for (Contender contender : contenders) {
                if (contender.canExpress(row)) {
                    attempt(row.name(), contender, () -> measure(row, contender))
                            .ifPresent(cell -> forked.computeIfAbsent(contender, key -> new ArrayList<>())
                                    .add(cell));
                }
            }
        }
        Map<Contender, Cell> cells = new EnumMap<>(Contender.class);
        forked.forEach((contender, each) -> cells.put(contender, Cell.pool(each)));
        results.cells.put(row, cells);
        progress(row.name(), cells, Cell::nanos);
    }

    private Cell measure(Row row, Contender contender) throws Exception {
        Callable<Cell> measurement = () -> launcher.measure(row, contender);
        return row.oneCore() ? measurement.call() : cores.whileClose(measurement);
    }

    /** One failure does not cost the rest of the run; it is named in the report and in the exit status. */
    private <T> Optional<T> attempt(String what, Contender contender, Callable<T> measurement) {
        try {
            return Optional.of(measurement.call());
        } catch (Exception failure) {
            results.failures.add(contender.title + " on `" + what + "`");
            System.err.println(results.failures.getLast() + " failed:");
            failure.printStackTrace();
            return Optional.empty();
        }
    }

    private static <T> void progress(String what, Map<Contender, T> figures, ToDoubleFunction<T> value) {
        System.err.printf("%-26s", what);
        figures.forEach((contender, figure) ->
                System.err.printf("%8s %-8s", contender.title, Report.number(value.applyAsDouble(figure))));
        System.err.println();
    }

    private void report() throws IOException, InterruptedException {
        String tables = Report.of(results, sections);
        System.out.print(tables);
        boolean whole = list("--only").isEmpty() && list("--libs").isEmpty();
        String out = options.get("--out");
        if (out.isEmpty() && !whole) {
            return;
        }
        Path directory = Files.createDirectories(Path.of(out.isEmpty() ? "docs" : out));
        String hardware = hardware();
        try (InputStream template = Comparison.class.getResourceAsStream(PAGE + ".md")) {
            String page = new String(template.readAllBytes(), StandardCharsets.UTF_8)
                    .replace("{command}", command)
                    .replace("{hardware}", hardware)
                    .replace("{far}", Integer.toString(cores.cellsFarApart()))
                    .replace("{forks}", Integer.toString(forks))
                    .replace("{warmups}", Integer.toString(ChannelBenchmark.MOST_WARMUP_ROUNDS))
                    .replace("{rounds}", Integer.toString(ChannelBenchmark.MEASURED_ROUNDS))
                    .replace("{millis}", Integer.toString(launcher.roundMillis()))
                    .replace("{tables}", tables);
            Files.writeString(directory.resolve(PAGE + ".md"), page);
        }
        Files.writeString(directory.resolve(PAGE + ".svg"), Chart.of(results, Section.CORE.rows(), hardware));
        System.err.println("Wrote " + directory.resolve(PAGE) + ".md and .svg");
    }

    private String hardware() throws IOException, InterruptedException {
        Path cpuInfo = Path.of("/proc/cpuinfo");
        String cpu = (Files.exists(cpuInfo) ? Files.readAllLines(cpuInfo).stream() : Stream.<String>empty())
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse(System.getProperty("os.arch"));
        String go = contenders.contains(Contender.GO)
                ? ", " + launcher.lastLine(Launcher.GO_FIXTURE.toString(), "-version")
                : "";
        return "%d cores (%s), %s, %s JDK %s%s"
                .formatted(
                        Runtime.getRuntime().availableProcessors(),
                        cpu,
                        System.getProperty("os.name"),
                        System.getProperty("java.vendor"),
                        System.getProperty("java.version"),
                        go);
    }
}
