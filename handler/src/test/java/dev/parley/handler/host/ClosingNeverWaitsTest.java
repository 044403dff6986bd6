package dev.parley.handler.host;

import static dev.parley.handler.fixture.Loop.launch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.parley.handler.fixture.Cell;
import dev.parley.handler.fixture.Loop;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClosingNeverWaitsTest {
    @Test
    void aResumeThatIsOnItsWayIsNotWaitedForAndALaterCloseDeliversIt() {
        List<String> log = new ArrayList<>();
        Cell cell = new Cell();
        cell.tooLateToCancel = true;
        try (Installed outer = Host.install((waiting, cleanup) -> log.add("the closer parked"))) {
            Installed installed = Host.install(new Loop());
            launch(() -> log.add(cell.read()));
            assertThatIllegalStateException().isThrownBy(installed::close).withMessageContaining("not unwound");
            assertThat(cell.write("v")).isTrue();
            installed.close();
        }
        assertThat(log).containsExactly("v");
    }
}
