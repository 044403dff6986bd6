package dev.parley.limit.jetty;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.limit.Limiter;
import dev.parley.limit.serving.Application.Visit;
import java.net.Socket;
import org.junit.jupiter.api.Test;

class JettyHttp1Test extends JettyContract {
    @Test
    void anIdleTimeoutHarmsNeitherAWaiterNorASlowHolder() throws Exception {
        start(Limiter.builder(1));
        var held = send("/hold");
        Visit holder = application.next();
        var waiter = send("/echo", "done");
        awaitCounts(1, 1);
        // Only now, so that a client which is slow to send its request is not cut off.
        connector.getConnectedEndPoints().forEach(connection -> connection.setIdleTimeout(300));
        connector.setIdleTimeout(400);
        try (Socket idle = open("")) {
            assertThat(idle.getInputStream().read())
                    .as("a later connection, timed out")
                    .isEqualTo(-1);
        }
        holder.release();

        assertDone(held);
        assertDone(waiter);
    }
}
