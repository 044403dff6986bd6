package dev.parley.handler.host;

import static dev.parley.handler.fixture.Loop.launch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.handler.fixture.Cell;
import dev.parley.handler.fixture.Loop;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** What a driver captures of the handler that it displaces. */
class DelegationTest {
    private final Loop host = new Loop();
    private final Loop later = new Loop();

    @Test
    void theDisplacedHandlerIsAskedAfreshWhetherItCanPark() {
        BooleanSupplier withNoHost = Host.delegatedCanPark();
        try (Installed installed = Host.install(host)) {
            BooleanSupplier canPark = Host.delegatedCanPark();
            try (Installed barrier = Host.forbidParking("installed after the capture")) {
                assertThat(canPark.getAsBoolean()).isFalse();
                launch(() -> assertThat(canPark.getAsBoolean()).isTrue());
                assertThat(canPark.getAsBoolean()).isFalse();
                assertThat(withNoHost.getAsBoolean()).isTrue();
            }
        }
    }

    @Test
    void aParkGoesToTheCapturedHandlerAndNotToOneInstalledSince() {
        Cell cell = new Cell();
        List<String> values = new ArrayList<>();
        try (Installed installed = Host.install(host)) {
            Handler captured = Host.delegatedPark();
            try (Installed between = Host.install(later);
                    Installed driver = Host.installDriver(captured::park)) {
                launch(() -> values.add(cell.read()));
                assertThat(host.parks).map(Waiting::operation).containsExactly("read");
                assertThat(later.parks).isEmpty();
                cell.write("v");
                host.runWoken();
                assertThat(values).containsExactly("v");
            }
        }
    }
}
