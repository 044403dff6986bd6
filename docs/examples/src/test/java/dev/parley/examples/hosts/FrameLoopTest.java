package dev.parley.examples.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.Channel;
import dev.parley.handler.CannotSuspendException;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;

class FrameLoopTest {
    private final FrameLoop loop = new FrameLoop();
    private final Channel<Integer> channel = Channel.rendezvous("numbers");
    private final List<Object> seen = new ArrayList<>();

    @Test
    void aWokenScriptWaitsForTheNextTick() {
        try (Installed installed = Host.install(loop)) {
            loop.spawn(() -> seen.add(channel.receive()));
            loop.tick();
            assertThat(channel.trySend(1)).isTrue();
            assertThat(seen).isEmpty();
            loop.tick();
            assertThat(seen).containsExactly(1);
        }
    }

    @Test
    void aTickEndsWhileTwoScriptsKeepEachOtherBusy() {
        try (Installed installed = Host.install(loop)) {
            loop.spawn(() -> channel.forEach(seen::add));
            loop.spawn(() -> {
                for (int i = 0; i < 1_000; i++) {
                    channel.send(i);
                }
            });
            loop.tick();
            loop.tick();
            assertThat(seen).containsExactly(0, 1);
        }
    }

    @Test
    void theLoopItselfMayNotWait() {
        try (Installed installed = Host.install(loop)) {
            assertThatThrownBy(channel::receive)
                    .isInstanceOf(CannotSuspendException.class)
                    .hasMessageContaining("receive(numbers)");
        }
    }

    @Test
    void closingUnwindsAParkedScript() {
        try (Installed installed = Host.install(loop)) {
            loop.spawn(() -> {
                try {
                    channel.receive();
                } catch (CancellationException expected) {
                    seen.add("unwound");
                }
            });
            loop.tick();
        }
        assertThat(seen).containsExactly("unwound");
        assertThat(channel.trySend(1)).isFalse();
    }

    @Test
    void closingDeliversAValueThatWasAlreadyTaken() {
        try (Installed installed = Host.install(loop)) {
            loop.spawn(() -> seen.add(channel.receive()));
            loop.tick();
            assertThat(channel.trySend(1)).isTrue();
        }
        assertThat(seen).containsExactly(1);
    }
}
