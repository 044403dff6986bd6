package dev.parley.examples.toolkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.events.flow.FlowReceiver;
import dev.parley.events.flow.Flows;
import dev.parley.events.io.IoEvents;
import dev.parley.events.sync.Broadcast;
import dev.parley.events.sync.EventSemaphore;
import dev.parley.events.sync.EventSet;
import dev.parley.events.sync.IVar;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** The short passages that the toolkit page quotes. */
class ToolkitSnippetsTest {
    @Test
    void sharedState() throws Exception {
        EventSemaphore uploads = new EventSemaphore(4);
        IVar<String> shutdown = new IVar<>();

        boolean admitted = Event.select(
                uploads.acquireEvent().as(true),
                shutdown.readEvent().as(false),
                Event.timeout(Duration.ofSeconds(1)).as(false));

        assertThat(admitted).isTrue();
        assertThat(uploads.availablePermits()).isEqualTo(3);
    }

    @Test
    void broadcast() throws Exception {
        Broadcast<Integer> prices = new Broadcast<>(64);
        try (var ledger = prices.subscribe();
                var display = prices.subscribe(1, Broadcast.WhenFull.DROP_OLDEST)) {
            prices.send(101);
            prices.send(102);
            assertThat(ledger.receiveBatch(10)).containsExactly(101, 102);
            assertThat(display.receive()).isEqualTo(102);
        }
    }

    @Test
    void eventSet() throws Exception {
        Channel<String> alice = Channel.buffered(1);
        alice.send("hello");

        EventSet<String> inbox = new EventSet<>();
        EventSet.Handle handle = inbox.add(alice.receiveEvent().wrap(text -> "alice: " + text));
        assertThat(inbox.event().sync()).isEqualTo("alice: hello");
        handle.remove();

        assertThat(inbox.size()).isZero();
    }

    @Test
    void async() {
        Channel<String> jobs = Channel.buffered(1);

        CompletableFuture<String> job = jobs.receiveEvent()
                .syncAsync()
                .thenApplyAsync(String::strip)
                .completeOnTimeout("idle", 10, TimeUnit.MILLISECONDS);

        assertThat(job.join()).isEqualTo("idle");
        jobs.trySend("late");
        assertThat(jobs.size()).isOne();
    }

    @Test
    void flow() throws Exception {
        Channel<String> lines = Channel.buffered(2);
        lines.send("one");
        lines.send("two");
        lines.close();
        List<String> seen = new ArrayList<>();

        Flow.Publisher<String> publisher = Flows.publisher(lines);
        try (FlowReceiver<String> receiver = Flows.subscribe(publisher, 16)) {
            receiver.forEach(seen::add);
        }

        assertThat(seen).containsExactly("one", "two");
    }

    @Test
    void readiness() throws Exception {
        Pipe pipe = Pipe.open();
        try (var source = pipe.source();
                var sink = pipe.sink()) {
            ByteBuffer buffer = ByteBuffer.allocate(8);
            sink.write(ByteBuffer.allocate(3));

            source.configureBlocking(false);
            int read = Event.select(
                    IoEvents.readable(source).wrap(ready -> ready.read(buffer)),
                    Event.timeout(Duration.ofSeconds(5)).as(0));

            assertThat(read).isEqualTo(3);
        }
    }
}
