package dev.parley.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the README and the manual to the code; {@link DocsCheck} has the rules. */
public class DocsTest {
    private static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();
    private static DocsCheck check;

    /** The program whose output the tests below show, rightly and wrongly. */
    public static void main(String[] args) {
        System.out.println("printed");
    }

    @BeforeAll
    static void readTheSources() throws IOException {
        check = new DocsCheck(ROOT);
    }

    @TestFactory
    Stream<DynamicTest> everyPageAgreesWithTheCode() throws IOException {
        return Stream.concat(Files.list(ROOT), Files.list(ROOT.resolve("docs")))
                .filter(file -> file.toString().endsWith(".md"))
                .map(file -> dynamicTest(
                        file.getFileName().toString(),
                        () -> assertTimeoutPreemptively(
                                Duration.ofMinutes(1),
                                () -> assertThat(check.problems(Page.read(file)))
                                        .as(ROOT.relativize(file).toString())
                                        .isEmpty())));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ```java~int unheardOf;~```                                          | not in any source file
            ```java~out.println("printed");~```                                 | not in any source file
            ```java~System.out.println("printed");~```~```output~other~```      | but the program prints
            ```output~printed~```                                               | but the program prints
            [a page](absent.md)                                                 | no such file
            [a heading](#absent)                                                | no such heading
            [`absent`](handler/src/main/java/module-info.java)                  | no absent in
            `AbsentTest`                                                        | no such test
            """)
    void aWrongPageIsReported(String text, String problem) throws Exception {
        Page page = new Page(ROOT.resolve("LICENSE"), text.replace('~', '\n'));
        assertThat(check.problems(page)).singleElement().asString().contains(problem);
    }

    @Test
    void aMissingTestMethodIsReported() throws Exception {
        String name = "DocsTest." + "unheardOf".repeat(2);
        assertThat(check.problems(new Page(ROOT.resolve("LICENSE"), name))).containsExactly("no such test: " + name);
    }

    @Test
    void anExampleThatNothingRunsIsReported(@TempDir Path root) throws Exception {
        Path examples = Files.createDirectories(root.resolve("docs/examples/src/main"));
        Files.writeString(examples.resolve("Idle.java"), "class Idle {}");
        Page page = new Page(root.resolve("README.md"), "```java\nclass Idle {}\n```");
        assertThat(new DocsCheck(root).problems(page)).isEqualTo(List.of("quoted but never run: Idle"));
    }

    @Test
    void aRightPagePasses() throws Exception {
        String text = "```java\nSystem.out.println(\"printed\");\n```\n```output\nprinted\n```\n"
                + "[`project`](pom.xml), `DocsTest.aRightPagePasses`";
        assertThat(check.problems(new Page(ROOT.resolve("LICENSE"), text))).isEmpty();
    }
}
