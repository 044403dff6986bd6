package dev.parley.examples.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.handler.Source;
import dev.parley.handler.Suspension;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileWaitTest {
    @Test
    void underAHostEachPollLooksForTheFile(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("save");
        List<Path> found = new ArrayList<>();
        FrameLoop loop = new FrameLoop();
        try (Installed installed = Host.install(loop)) {
            loop.spawn(() -> found.add(FileWait.untilExists(file)));
            loop.tick();
            assertThat(Suspension.poll()).isZero();
            Files.createFile(file);
            assertThat(Suspension.poll()).isOne();
            assertThat(found).isEmpty();
            loop.tick();
            assertThat(found).containsExactly(file);
        }
    }

    @Test
    void withNoHostTheBlockedThreadLooksItself(@TempDir Path directory) throws InterruptedException {
        Path file = directory.resolve("save");
        try (Source creator =
                Suspension.source("creator", 1, () -> file.toFile().mkdir() ? 1 : 0)) {
            assertThat(FileWait.untilExists(file)).isEqualTo(file).exists();
        }
    }

    @Test
    void aFileThatIsThereNeedsNoWait(@TempDir Path directory) throws InterruptedException {
        try (Installed installed = Host.forbidParking("this is an event loop")) {
            assertThat(FileWait.untilExists(directory)).isEqualTo(directory);
        }
    }
}
