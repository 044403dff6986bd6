package dev.parley.benchmarks.toolkit;

import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.events.sync.EventSet;
import dev.parley.events.sync.IVar;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** What each operation costs when nothing waits for long. */
public final class OneThread {
    private OneThread() {}

    /** Sends on one member of a set, a different one each time, and syncs on the set. */
    @State(Scope.Thread)
    public static class SetSync {
        @Param({"10", "10000"})
        int size;

        final EventSet<Integer> set = new EventSet<>();
        List<Channel<Integer>> channels;
        int next;

        @Setup
        public void fill() {
            channels = Stream.generate(() -> Channel.<Integer>buffered(1))
                    .limit(size)
                    .toList();
            channels.forEach(channel -> set.add(channel.receiveEvent()));
            set.event().poll();
        }

        @Benchmark
        public int parley() throws InterruptedException {
            next = (next + 7919) % size;
            channels.get(next).send(1);
            return set.event().sync();
        }
    }

    /** Adds a member to a set, polls the set, and removes the member. */
    @State(Scope.Thread)
    public static class SetChurn {
        @Param({"10", "10000"})
        int size;

        final EventSet<Object> set = new EventSet<>();
        final Event<Object> member = Channel.rendezvous().receiveEvent();

        @Setup
        public void fill() {
            IntStream.range(0, size).forEach(i -> set.add(Channel.rendezvous().receiveEvent()));
        }

        @Benchmark
        public boolean parley() {
            EventSet.Handle handle = set.add(member);
            return set.event().poll().isEmpty() && handle.remove();
        }
    }

    /** Gives one value to readers that wait without a thread. */
    @State(Scope.Thread)
    public static class SetOnce {
        @Param({"1", "1000"})
        int size;

        @Benchmark
        public int parley() {
            IVar<Integer> variable = new IVar<>();
            Event<Integer> read = variable.readEvent().wrap(value -> value + 1);
            CompletableFuture<Integer> last = null;
            for (int i = 0; i < size; i++) {
                last = read.syncAsync();
            }
            variable.put(1);
            return last.join();
        }

        @Benchmark
        public int jdk() {
            CompletableFuture<Integer> future = new CompletableFuture<>();
            CompletableFuture<Integer> last = null;
            for (int i = 0; i < size; i++) {
                last = future.thenApply(value -> value + 1);
            }
            future.complete(1);
            return last.join();
        }
    }

    /** Reads a variable that is set. */
    @State(Scope.Thread)
    public static class ReadSet {
        @Param("1")
        int size;

        final IVar<Integer> variable = new IVar<>();
        final CompletableFuture<Integer> future = CompletableFuture.completedFuture(1);

        @Setup
        public void set() {
            variable.put(1);
        }

        @Benchmark
        public int parley() throws InterruptedException {
            return variable.read();
        }

        @Benchmark
        public int jdk() throws Exception {
            return future.get();
        }
    }

    /** Fills a buffer, and empties it in one batch. */
    @State(Scope.Thread)
    public static class Batch {
        @Param({"8", "1024"})
        int size;

        Channel<Integer> channel;
        BlockingQueue<Integer> queue;

        @Setup
        public void make() {
            channel = Channel.buffered(size);
            queue = new ArrayBlockingQueue<>(size);
        }

        @Benchmark
        public List<Integer> parley() throws InterruptedException {
            for (int i = 0; i < size; i++) {
                channel.send(1);
            }
            return channel.receiveBatch(size);
        }

        @Benchmark
        public List<Integer> jdk() throws InterruptedException {
            for (int i = 0; i < size; i++) {
                queue.put(1);
            }
            List<Integer> batch = new ArrayList<>(size);
            queue.drainTo(batch, size);
            return batch;
        }
    }

    /** Sends into a full buffer that drops its oldest value. */
    @State(Scope.Thread)
    public static class Dropping {
        @Param({"8", "1024"})
        int size;

        Channel<Integer> channel;
        BlockingQueue<Integer> queue;
        long dropped;

        @Setup
        public void make() {
            channel = Channel.dropOldest(size, value -> dropped += value);
            queue = new ArrayBlockingQueue<>(size);
        }

        @Benchmark
        public void parley() throws InterruptedException {
            channel.send(1);
        }

        @Benchmark
        public void jdk() {
            while (!queue.offer(1)) {
                dropped += queue.poll();
            }
        }
    }
}
