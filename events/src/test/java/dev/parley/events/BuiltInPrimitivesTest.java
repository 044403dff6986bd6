package dev.parley.events;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.sync.Broadcast;
import dev.parley.events.sync.EventSemaphore;
import dev.parley.events.sync.EventSet;
import dev.parley.events.sync.MVar;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BuiltInPrimitivesTest {
    @Test
    void theyExtendTheClassThatUsersExtend() {
        Channel<Integer> channel = Channel.rendezvous();
        assertThat(List.<Event<?>>of(
                        Event.never(),
                        Event.always(1),
                        Event.timeout(Duration.ofSeconds(1)),
                        Event.death(Thread.currentThread()),
                        channel.sendEvent(1),
                        channel.receiveEvent(),
                        MVar.empty().takeEvent(),
                        new EventSemaphore(0).acquireEvent(),
                        new Broadcast<>(1).sendEvent(1),
                        new EventSet<>().event()))
                .hasOnlyElementsOfType(Primitive.class);
    }

    @Test
    void aStageThatWillNotSayWhetherItIsDoneGetsOneDependentToo() {
        CompletableFuture<Object> minimal = new CompletableFuture<>() {
            @Override
            public boolean isDone() {
                throw new UnsupportedOperationException();
            }
        };
        IntStream.range(0, 3).forEach(i -> Event.from(minimal).poll());
        assertThat(minimal.getNumberOfDependents()).isOne();
    }
}
