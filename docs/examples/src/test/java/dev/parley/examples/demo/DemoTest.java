package dev.parley.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.sync.IVar;
import dev.parley.events.task.Task;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DemoTest {
    @Test
    void eachPolicyTreatsTheBurstItsOwnWay() throws Exception {
        IVar<Boolean> allArrived = new IVar<>();
        try (DemoServer server = new DemoServer(allArrived::read);
                HttpClient client = Demo.newClient()) {
            Burst burst = Burst.send(server, client);
            assertThat(burst.bars(DemoServer.FILE)).extracting(Bar::status).containsExactly(200, 200, 200);
            // The last to arrive is counted before it has evicted anybody, so its victim must not finish yet.
            while (server.admittedAt("/kill-old/" + Burst.REQUESTS, 0) == 0) {
                Task.sleep(Duration.ofMillis(1));
            }
            allArrived.put(true);

            assertThat(burst.bars("/block")).extracting(Bar::status).containsExactly(200, 200, 200, 200, 200, 200);
            assertThat(burst.bars("/kill-new")).extracting(Bar::status).containsExactly(200, 200, 503, 503, 503, 503);
            assertThat(burst.bars("/kill-old")).extracting(Bar::status).containsExactly(503, 503, 503, 503, 200, 200);
        }
    }

    @Test
    void barsShowWaitingRunningAndTheAnswer() {
        long column = Bar.COLUMN.toNanos();
        assertThat(new Bar(column, 3 * column, 6 * column, 200).draw()).isEqualTo(" ..### 200");
        assertThat(new Bar(0, 0, 2 * column, 503).draw()).isEqualTo("##x 503 evicted");
        assertThat(new Bar(2 * column, 2 * column + 1, 2 * column + 1, 503).draw())
                .isEqualTo("  x 503 refused");
        assertThat(Bar.axis(1).indexOf("|1 s")).isEqualTo(25);
    }

    @Test
    void itDrawsEveryRequestAndThenServesTheAddressItPrints() throws Exception {
        PipedInputStream printed = new PipedInputStream(16_384);
        PrintStream out = new PrintStream(new PipedOutputStream(printed), true, UTF_8);
        Task<?> demo = Task.run("demo", () -> {
            try (out) {
                Demo.run(out, true);
            }
        });
        try (BufferedReader reader = new BufferedReader(new InputStreamReader(printed, UTF_8));
                HttpClient client = Demo.newClient()) {
            List<String> lines = new ArrayList<>();
            do {
                lines.add(reader.readLine());
            } while (!lines.getLast().startsWith("  curl "));

            assertThat(lines)
                    .filteredOn(line -> line.matches("  \\d .*(200|503).*"))
                    .hasSize(21);
            URI file = URI.create(lines.getLast().substring("  curl ".length()));
            assertThat(client.send(HttpRequest.newBuilder(file).build(), HttpResponse.BodyHandlers.ofString())
                            .body())
                    .isEqualTo("Hello from Parley.\n");
        } finally {
            demo.cancel();
            demo.doneEvent().sync();
        }
    }
}
