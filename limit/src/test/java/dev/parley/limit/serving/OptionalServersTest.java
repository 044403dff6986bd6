package dev.parley.limit.serving;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.Event;
import dev.parley.handler.Suspension;
import dev.parley.limit.Limiter;
import dev.parley.limit.OverLimit;
import io.vavr.control.Option;
import io.vavr.match.annotation.Patterns;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs the plain limiter in a JVM that has no server's jar, nor the JDK's own server. */
class OptionalServersTest {
    /** The program. */
    public static final class Plain {
        public static void main(String[] arguments) throws Exception {
            try (Limiter limiter = Limiter.of(1, OverLimit.BLOCK)) {
                System.out.print(limiter.call(() -> Limiter.class.getModule().getName()));
            }
        }
    }

    @Test
    void onTheClassPath() throws Exception {
        String path = library() + File.pathSeparator + location(Plain.class);
        assertThat(java("--limit-modules", "java.base,jdk.jfr", "-cp", path)).isEqualTo("null");
    }

    @Test
    void onTheModulePath() throws Exception {
        String module = "dev.parley.limit";
        String tests = module + "=" + location(Plain.class);
        assertThat(java("--limit-modules", module, "-p", library(), "--patch-module", tests, "-m"))
                .isEqualTo(module);
    }

    @Test
    void theManualNamesTheOneModuleThatItNeedsBeyondTheBase() throws Exception {
        assertThat(Files.readString(Path.of("../docs/limiter.md"))).contains("module `jdk.jfr`");
    }

    private static String java(String... options) throws Exception {
        List<String> command = new ArrayList<>(List.of(options));
        command.add((command.getLast().equals("-m") ? "dev.parley.limit/" : "") + Plain.class.getName());
        command.addFirst(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }

    private static String library() throws URISyntaxException {
        return String.join(
                File.pathSeparator,
                location(Limiter.class),
                location(Event.class),
                location(Suspension.class),
                location(Option.class),
                location(Patterns.class));
    }

    private static String location(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI())
                .toString();
    }
}
