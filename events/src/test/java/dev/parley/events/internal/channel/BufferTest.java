package dev.parley.events.internal.channel;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Field;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BufferTest {
    @Test
    void aRingThatHasGrownGivesItsMemoryBackOnceEmpty() throws Exception {
        Buffer buffer = Buffer.unbounded();
        Object[] resting = slots(buffer);
        fillAndDrain(buffer, 5_000);
        assertThat(slots(buffer)).hasSameSizeAs(resting);
    }

    @Test
    void aRingOfModestSizeIsKept() throws Exception {
        Buffer buffer = Buffer.unbounded();
        fillAndDrain(buffer, 1_024);
        assertThat(slots(buffer)).hasSize(1_024);
    }

    @Test
    void aBoundedRingGrowsWithUseUpToItsCapacity() throws Exception {
        Buffer buffer = Buffer.dropping(true, 1_000, dropped -> {});
        assertThat(slots(buffer)).hasSize(64);
        fillAndDrain(buffer, 1_001);
        assertThat(slots(buffer)).hasSize(1_000);
    }

    @Test
    void aReceiverGivesAHeadStartThatGrowsWithItsLastRun() {
        Buffer buffer = Buffer.bounded(1_000);
        ChannelCore channel = new ChannelImpl<>(buffer, null);
        IntUnaryOperator headStartAfter = run -> {
            fillAndDrain(buffer, run);
            return buffer.newWait(channel, false).headStart();
        };
        assertThat(IntStream.of(0, 1, 2, 8, 200, 0).map(headStartAfter)).containsExactly(0, 16, 32, 128, 128, 0);
    }

    @Test
    void aSenderGivesAHeadStartThatGrowsWithTheCapacity() {
        assertThat(Stream.of(1, 2, 64, 1_000).map(Buffer::bounded).map(buffer -> buffer.newWait(null, true)))
                .extracting(PlainWait::headStart)
                .containsExactly(0, 4, 128, 128);
    }

    @Test
    void aHeadStartEndsWhenThePartnerHasToWait() {
        ChannelImpl<String> channel = new ChannelImpl<>(Buffer.bounded(2), null);
        for (int round = 0; round < 3; round++) {
            channel.trySend("a");
            channel.trySend("b");
            PlainWait sender = (PlainWait) channel.exchange("c", true);
            assertThat(channel.receiveBatchEvent(3).poll().get()).containsExactly("a", "b", "c");
            assertThat(sender.partnerHasStopped()).isFalse();
            assertThat(channel.receiveEvent().poll()).isEmpty();
            assertThat(sender.partnerHasStopped()).isTrue();
        }
    }

    private static void fillAndDrain(Buffer buffer, int values) {
        for (int i = 0; i < values; i++) {
            buffer.reserve();
            buffer.put(i);
        }
        while (buffer.size() > 0) {
            buffer.take();
        }
    }

    private static Object[] slots(Buffer buffer) throws ReflectiveOperationException {
        Field slots = Buffer.class.getDeclaredField("slots");
        slots.setAccessible(true);
        return (Object[]) slots.get(buffer);
    }
}
