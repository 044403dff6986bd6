package dev.parley.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds where a page of the manual disagrees with the code.
 *
 * <ul>
 *   <li>A {@code java} block is consecutive lines, indentation aside, of a source file that the build runs: the
 *       product, a test, an example that a test reaches, or an example whose output the page shows.
 *   <li>An {@code output} block is what {@code main} prints in the file that the last {@code java} block came from.
 *   <li>A relative link leads to a file, and to a heading if it names one. Code in the label of a link to a Java file
 *       occurs in that file.
 *   <li>A name such as {@code SomeTest} or {@code SomeTest.method} exists.
 * </ul>
 */
final class DocsCheck {
    private static final List<String> BUILT = List.of("handler", "events", "limit", "docs/examples");
    private static final List<String> UNBUILT = List.of("jcstress-tests", "benchmarks");
    private static final Pattern TEST_NAME = Pattern.compile("\\b([A-Z]\\w*(?:Test|Contract))\\b(?:[.#](\\w+))?");
    private static final Pattern CODE = Pattern.compile("`([\\w.#]+)`");

    private final List<Source> built;
    private final List<Source> all;
    private final List<Source> reached;

    private record Source(Path path, String text) {
        String name() {
            return path.getFileName().toString().replace(".java", "");
        }

        boolean mentions(String word) {
            return text.contains(word)
                    && Pattern.compile("\\b" + word + "\\b").matcher(text).find();
        }
    }

    DocsCheck(Path root) throws IOException {
        built = sources(root, BUILT);
        all = Stream.concat(built.stream(), sources(root, UNBUILT).stream()).toList();
        reached = reached(root.resolve("docs/examples"));
    }

    List<String> problems(Page page) throws ReflectiveOperationException {
        List<String> problems = new ArrayList<>();
        checkBlocks(page, problems);
        page.links().forEach(link -> checkLink(page, link, problems));
        TEST_NAME.matcher(page.prose()).results().forEach(name -> {
            String member = name.group(2) == null || name.group(2).equals("java") ? name.group(1) : name.group(2);
            if (all.stream().noneMatch(source -> source.name().equals(name.group(1)) && source.mentions(member))) {
                problems.add("no such test: " + name.group());
            }
        });
        return problems;
    }

    private void checkBlocks(Page page, List<String> problems) throws ReflectiveOperationException {
        List<Source> notRun = new ArrayList<>();
        List<Source> run = new ArrayList<>(reached);
        Optional<Source> last = Optional.empty();
        for (Page.Block block : page.blocks()) {
            if (block.language().equals("java")) {
                String quoted = unindented(block.body());
                last = built.stream()
                        .filter(source -> source.text().contains(quoted))
                        .findFirst();
                last.ifPresentOrElse(notRun::add, () -> problems.add("not in any source file:\n" + block.body()));
            } else if (block.language().equals("output")) {
                String printed = last.isPresent() ? printedBy(last.get()) : "";
                last.ifPresent(run::add);
                if (!unindented(printed).equals(unindented(block.body()))) {
                    problems.add("the page shows:\n" + block.body() + "but the program prints:\n" + printed);
                }
            }
        }
        notRun.removeAll(run);
        notRun.forEach(source -> problems.add("quoted but never run: " + source.name()));
    }

    private static void checkLink(Page page, Page.Link link, List<String> problems) {
        if (link.target().contains(":")) {
            return;
        }
        String[] parts = link.target().split("#", 2);
        Path file = parts[0].isEmpty() ? page.path() : page.path().resolveSibling(parts[0]);
        if (!Files.exists(file)) {
            problems.add("no such file: " + link.target());
        } else if (parts[0].endsWith(".java")) {
            Source source = new Source(file, Page.contents(file));
            CODE.matcher(link.label())
                    .results()
                    .flatMap(code -> Stream.of(code.group(1).split("[.#]")))
                    .filter(word -> !source.mentions(word))
                    .forEach(word -> problems.add("no " + word + " in " + link.target()));
        } else if (parts.length == 2 && !Page.read(file).anchors().contains(parts[1])) {
            problems.add("no such heading: " + link.target());
        }
    }

    /** Every source but the examples that no test of the examples names, directly or through other examples. */
    private List<Source> reached(Path examples) {
        List<Source> waiting = new ArrayList<>(under(examples.resolve("src/main")));
        List<Source> callers = new ArrayList<>(under(examples.resolve("src/test")));
        for (int i = 0; i < callers.size(); i++) {
            Source caller = callers.get(i);
            waiting.removeIf(example -> caller.mentions(example.name()) && callers.add(example));
        }
        return built.stream().filter(source -> !waiting.contains(source)).toList();
    }

    private List<Source> under(Path directory) {
        return built.stream()
                .filter(source -> source.path().startsWith(directory))
                .toList();
    }

    private static String printedBy(Source program) throws ReflectiveOperationException {
        String packageName = program.text().replaceFirst("(?s).*?\npackage (.*?);.*", "$1");
        PrintStream console = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, UTF_8));
        try {
            Class.forName(packageName + "." + program.name())
                    .getMethod("main", String[].class)
                    .invoke(null, (Object) new String[0]);
        } finally {
            System.setOut(console);
        }
        return printed.toString(UTF_8);
    }

    private static List<Source> sources(Path root, List<String> modules) throws IOException {
        List<Source> sources = new ArrayList<>();
        for (String module : modules) {
            Path directory = root.resolve(module).resolve("src");
            if (Files.isDirectory(directory)) {
                try (Stream<Path> files = Files.walk(directory)) {
                    files.filter(file -> file.toString().endsWith(".java"))
                            .sorted()
                            .forEach(file -> sources.add(new Source(file, unindented(Page.contents(file)))));
                }
            }
        }
        return sources;
    }

    /** Has a line break at both ends, so that one such text contains another only as whole lines. */
    private static String unindented(String text) {
        return text.strip().lines().map(String::strip).collect(joining("\n", "\n", "\n"));
    }
}
