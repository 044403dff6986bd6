package dev.parley.events;

import static dev.parley.events.Event.choose;
import static dev.parley.events.fixture.Running.platform;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.fixture.Probe;
import dev.parley.events.sync.MVar;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A choice looks at its branches before it offers to any. */
class ReadinessHintTest {
    private final Looked idle = new Looked(Integer.MAX_VALUE);

    @Test
    void builtInEventsLookReadyExactlyWhenTheyAre() {
        Channel<String> channel = Channel.buffered(1);
        MVar<String> cell = MVar.empty();
        List<Event<?>> events = List.of(channel.receiveEvent(), channel.closedEvent(), cell.takeEvent());
        assertThat(events).noneMatch(event -> ((Primitive<?>) event).mayBeReady());
        channel.trySend("a");
        channel.close();
        cell.tryPut("a");
        assertThat(events).allMatch(event -> ((Primitive<?>) event).mayBeReady());
    }

    @Test
    void aBranchThatBecomesReadyAMomentLaterSparesTheOthersAnOffer() throws Exception {
        Looked soon = new Looked(3);
        // A new platform thread, which has not learnt that looking again is in vain.
        assertThat(platform(() -> choose(idle, soon).sync()).get()).isEqualTo("ready");
        if (Runtime.getRuntime().availableProcessors() > 1) {
            assertThat(idle.offered).isEmpty();
            assertThat(soon.looks).isEqualTo(3);
        }
    }

    @Test
    void aPollLooksOnce() throws Exception {
        assertThat(platform(() -> choose(idle, Event.never()).poll()).get()).isEmpty();
        assertThat(idle.looks).isOne();
    }

    private static final class Looked extends Probe<String> {
        private final int readyAtLook;
        int looks;

        Looked(int readyAtLook) {
            super(offer -> {
                if (readyAtLook != Integer.MAX_VALUE) {
                    offer.commit("ready");
                }
            });
            this.readyAtLook = readyAtLook;
        }

        @Override
        public boolean mayBeReady() {
            return ++looks >= readyAtLook;
        }
    }
}
