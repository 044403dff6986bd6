package dev.parley.limit;

import static dev.parley.limit.Scenes.start;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A heap or a stack that is full for a moment costs no place. Each case has a JVM of its own. */
class PassingErrorTest {
    @ParameterizedTest
    @ValueSource(strings = {"heap", "stack"})
    void everyPlaceIsThereAfterwardsOrEveryCallerFails(String what) throws Exception {
        String path = Stream.of("jdk.module.path", "java.class.path")
                .map(key -> System.getProperty(key, ""))
                .collect(Collectors.joining(File.pathSeparator));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process process = new ProcessBuilder(
                        java,
                        "-Xmx24m",
                        "-XX:+UseSerialGC",
                        "-XX:MaxJavaStackTraceDepth=8",
                        "-cp",
                        path,
                        Program.class.getName(),
                        what)
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(process.waitFor(50, TimeUnit.SECONDS)).isTrue();
            assertThat(new String(process.getInputStream().readAllBytes()).strip())
                    .endsWith("nobody hangs");
        } finally {
            process.destroyForcibly();
        }
    }

    static final class Program {
        private static volatile boolean over;
        private static Object[] hog;

        public static void main(String[] arguments) throws Exception {
            Thread.setDefaultUncaughtExceptionHandler((thread, error) -> error.printStackTrace());
            Limiter plain = Limiter.of(1);
            Limiter keyed = Limiter.of(1);
            List<Thread> callers = Stream.of(
                            plain,
                            plain,
                            plain,
                            keyed.key("a"),
                            keyed.key("b"),
                            keyed.key("b").priority(1))
                    .map(lane -> Thread.ofPlatform().daemon().start(() -> callUntilOver(lane)))
                    .toList();
            // A class that is first needed on a full heap may be lost for good, so each path runs before.
            while (plain.stats().admitted() < 500 || keyed.stats().admitted() < 500) {
                LockSupport.parkNanos(1_000_000);
            }
            if (arguments[0].equals("heap")) {
                fillHeap();
            } else {
                Thread diver = new Thread(
                        null, () -> List.of(plain, keyed.key("c")).forEach(Program::dive), "diver", 192 << 10);
                diver.start();
                diver.join();
            }
            over = true;
            for (Thread caller : callers) {
                caller.join();
            }
            for (Limiter limiter : List.of(plain, keyed)) {
                try {
                    limiter.call(() -> "in");
                } catch (IllegalStateException failed) {
                    assertThat(failed).hasRootCauseInstanceOf(OutOfMemoryError.class);
                }
            }
            System.out.println("nobody hangs");
        }

        private static void callUntilOver(Lane lane) {
            while (!over) {
                try {
                    lane.call(() -> LockSupport.parkNanos(100_000));
                } catch (InterruptedException | OutOfMemoryError | IllegalStateException passing) {
                    LockSupport.parkNanos(1_000_000);
                }
            }
        }

        private static void dive(Lane lane) {
            try {
                dive(lane);
            } catch (StackOverflowError overflow) {
                try {
                    lane.call(() -> "in");
                } catch (InterruptedException unexpected) {
                    throw new AssertionError(unexpected);
                }
            }
        }

        private static void fillHeap() {
            long start = System.nanoTime();
            for (int size = 1 << 20;
                    size > 1 || System.nanoTime() - start < 1_000_000_000;
                    size = Math.max(1, size / 2)) {
                try {
                    while (true) {
                        Object[] more = new Object[size];
                        more[0] = hog;
                        hog = more;
                    }
                } catch (OutOfMemoryError expected) {
                    // It goes on with smaller pieces.
                }
            }
            hog = null;
        }
    }
}
