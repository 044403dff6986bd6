package dev.parley.examples.toolkit;

import dev.parley.events.Channel;
import dev.parley.events.ChannelClosedException;
import dev.parley.events.Deadline;
import dev.parley.events.Event;
import dev.parley.events.ThrowingConsumer;
import dev.parley.events.Unit;
import dev.parley.events.task.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Flushes at 100 items, or 50 ms after taking a batch's first, and drains on shutdown.
 *
 * @param <T> an item
 */
public final class BatchWriter<T> implements AutoCloseable {
    private final Channel<T> input = Channel.buffered(1_000, "items");
    private final Task<Unit> writer;

    public BatchWriter(ThrowingConsumer<List<T>, ?> flush) {
        writer = Task.run("batch writer", () -> {
            try (input) {
                input.forEach(first -> flush.accept(fill(first)));
            }
        });
    }

    private List<T> fill(T first) throws InterruptedException {
        List<T> batch = new ArrayList<>(List.of(first));
        Deadline due = Deadline.after(Duration.ofMillis(50));
        boolean growing = true;
        while (growing && batch.size() < 100) {
            growing = Event.select(
                    input.receiveBatchEvent(100 - batch.size())
                            .wrap(batch::addAll)
                            .recover(ChannelClosedException.class, closed -> false),
                    due.event().as(false));
        }
        return batch;
    }

    /** Waits while the writer is 1,000 items behind. Throws once it is closed or a flush has failed. */
    public void write(T item) throws InterruptedException {
        input.send(item);
    }

    /** Returns once every item that was written has been flushed, or throws the failure of a flush. */
    @Override
    public void close() {
        input.close();
        writer.joinEvent().syncUninterruptibly();
    }
}
