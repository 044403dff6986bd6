package dev.parley.events.io;

import static dev.parley.events.fixture.Conditions.eventually;
import static dev.parley.events.io.IoEvents.acceptable;
import static dev.parley.events.io.IoEvents.connectable;
import static dev.parley.events.io.IoEvents.exit;
import static dev.parley.events.io.IoEvents.readable;
import static dev.parley.events.io.IoEvents.writable;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.fixture.Running;
import dev.parley.events.fixture.Uncaught;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(Uncaught.class)
class IoEventsTest {
    private ServerSocketChannel server;
    private SocketChannel near;
    private SocketChannel far;

    @BeforeEach
    void connect() throws Exception {
        server = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        server.configureBlocking(false);
        var accepting = acceptable(server).wrap(ServerSocketChannel::accept).syncAsync();
        assertThat(accepting).isNotDone();
        near = SocketChannel.open();
        near.configureBlocking(false);
        near.connect(server.getLocalAddress());
        assertThat(connectable(near).sync().finishConnect()).isTrue();
        far = accepting.get(30, SECONDS);
        far.configureBlocking(false);
    }

    @AfterEach
    void disconnect() throws IOException {
        near.close();
        far.close();
        server.close();
    }

    @Test
    void readinessLastsUntilTheDataIsReadAndEveryWaiterHears() throws Exception {
        assertThat(readable(near).poll()).isEmpty();
        var first = readable(near).syncAsync();
        var second = readable(near).syncAsync();
        far.write(ByteBuffer.allocate(1));

        assertThat(first.get(30, SECONDS)).isSameAs(second.get(30, SECONDS));
        assertThat(readable(near).poll()).containsExactly(near);
        assertThat(near.read(ByteBuffer.allocate(8))).isOne();
        assertThat(readable(near).poll()).isEmpty();
        assertThat(connectable(near).poll()).isNotEmpty();
    }

    @Test
    void aReaderAndAWriterOfOneSocketAreWokenSeparately() throws Exception {
        ByteBuffer chunk = ByteBuffer.allocate(1 << 16);
        var reading = readable(near).syncAsync();
        var writing = writable(near).syncAsync();
        while (writing.isDone()) {
            near.write(chunk.clear());
            writing = writable(near).syncAsync();
        }
        while (!writing.isDone()) {
            far.read(chunk.clear());
        }
        assertThat(writing).isCompletedWithValue(near);
        assertThat(reading).isNotDone();

        far.shutdownOutput();
        assertThat(reading.get(30, SECONDS).read(chunk.clear())).isEqualTo(-1);
    }

    @Test
    void closingAChannelWakesItsWaiter() throws Exception {
        var waiting = readable(near).syncAsync();
        near.close();
        assertThat(waiting.get(30, SECONDS)).isSameAs(near);
        assertThatThrownBy(() -> readable(near).sync().read(ByteBuffer.allocate(1)))
                .isInstanceOf(ClosedChannelException.class);
    }

    @Test
    void aChannelIsLetGoWhenItsWaiterLeaves() throws Exception {
        assertThat(readable(near).syncAsync().cancel(false)).isTrue();
        near.configureBlocking(true);
        eventually("the selector lets go", () -> !near.isRegistered());
    }

    @Test
    void noWakeUpIsLostAmongWaitsThatTimeOut() throws Exception {
        var rounds = Running.together(2, side -> {
            SocketChannel socket = side == 0 ? near : far;
            int echoed = 0;
            for (int i = 0; i < 500; i++) {
                if (side == 0 || i > 0) {
                    socket.write(ByteBuffer.allocate(1));
                }
                readable(socket).sync(ofNanos(i % 10 * 2_000));
                echoed += readable(socket).sync().read(ByteBuffer.allocate(1));
            }
            socket.write(ByteBuffer.allocate(1));
            return echoed;
        });
        assertThat(rounds).containsExactly(500, 500);
    }

    @Test
    void misuseIsRefusedWithItsRemedy() throws Exception {
        assertThatThrownBy(() -> readable(server)).hasMessageContaining("use acceptable");
        near.configureBlocking(true);
        assertThatThrownBy(readable(near)::sync).hasMessageContaining("configureBlocking(false)");
    }

    @Test
    void aProcessThatLosesAChoiceRunsOnAndItsExitValueArrives() throws Exception {
        Process process = new ProcessBuilder("sh", "-c", "read line; exit 3").start();
        try {
            assertThat(exit(process).sync(ofNanos(1_000))).isEmpty();
            var waiting = exit(process).syncAsync();
            assertThat(process.isAlive()).isTrue();
            process.getOutputStream().close();
            assertThat(waiting.get(30, SECONDS)).isEqualTo(3);
            assertThat(exit(process).poll()).containsExactly(3);
        } finally {
            process.destroy();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPortIsFreeAsSoonAsItsChannelIsClosedAfterAWait(boolean waitWon) throws Exception {
        for (int round = 0; round < 50; round++) {
            SocketAddress address = server.getLocalAddress();
            if (waitWon) {
                var accepting = acceptable(server).syncAsync();
                SocketChannel.open(address).close();
                accepting.get(30, SECONDS).accept().close();
            } else {
                assertThat(acceptable(server).sync(ofMillis(1))).isEmpty();
            }
            server.close();
            server = ServerSocketChannel.open().bind(address);
            server.configureBlocking(false);
        }
    }
}
