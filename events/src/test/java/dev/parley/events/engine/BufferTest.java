package dev.parley.events.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Field;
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
    void aBoundedRingIsNeverReplaced() throws Exception {
        Buffer buffer = Buffer.dropping(true, 2_000, dropped -> {});
        Object[] only = slots(buffer);
        fillAndDrain(buffer, 2_001);
        assertThat(slots(buffer)).isSameAs(only);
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
