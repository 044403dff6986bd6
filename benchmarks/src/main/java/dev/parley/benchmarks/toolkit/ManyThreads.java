package dev.parley.benchmarks.toolkit;

import dev.parley.events.Channel;
import dev.parley.events.ThrowingConsumer;
import dev.parley.events.flow.FlowReceiver;
import dev.parley.events.flow.Flows;
import dev.parley.events.io.IoEvents;
import dev.parley.events.sync.Broadcast;
import dev.parley.events.sync.EventSemaphore;
import dev.parley.events.sync.MVar;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SubmissionPublisher;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;

/** What each operation costs among virtual threads that wait for one another. */
public final class ManyThreads {
    private static final int BUFFER = 256;

    private ManyThreads() {}

    /** Acquires and releases one of four permits; with more threads than that, each holder yields its carrier. */
    @State(Scope.Thread)
    @OperationsPerInvocation(Tasks.OPERATIONS)
    public static class Permits {
        @Param({"1", "1024"})
        int size;

        final EventSemaphore ours = new EventSemaphore(4);
        final Semaphore theirs = new Semaphore(4, true);

        @Benchmark
        public void parley() {
            Tasks.share(size, () -> {
                ours.acquire();
                hold(size);
                ours.release();
            });
        }

        @Benchmark
        public void jdk() {
            Tasks.share(size, () -> {
                theirs.acquire();
                hold(size);
                theirs.release();
            });
        }
    }

    /** Takes the value out of a box and puts it back. */
    @State(Scope.Thread)
    @OperationsPerInvocation(Tasks.OPERATIONS)
    public static class Box {
        @Param({"1", "1024"})
        int size;

        final MVar<Integer> ours = MVar.of(1);
        final BlockingQueue<Integer> theirs = new ArrayBlockingQueue<>(1, true, List.of(1));

        @Benchmark
        public void parley() {
            Tasks.share(size, () -> {
                Integer value = ours.take();
                hold(size);
                ours.put(value);
            });
        }

        @Benchmark
        public void jdk() {
            Tasks.share(size, () -> {
                Integer value = theirs.take();
                hold(size);
                theirs.put(value);
            });
        }
    }

    /** Sends each value to every subscriber. */
    @State(Scope.Thread)
    @OperationsPerInvocation(Tasks.OPERATIONS / 8)
    public static class FanOut {
        private static final int VALUES = Tasks.OPERATIONS / 8;

        @Param({"1", "100"})
        int size;

        @Benchmark
        public void parley() {
            Broadcast<Integer> broadcast = new Broadcast<>(BUFFER);
            try (Tasks tasks = new Tasks()) {
                for (int i = 0; i < size; i++) {
                    tasks.repeat(VALUES, broadcast.subscribe()::receive);
                }
                tasks.repeat(VALUES, () -> broadcast.send(1));
            }
        }

        @Benchmark
        public void jdk() {
            var publisher = new SubmissionPublisher<Integer>(Thread::startVirtualThread, BUFFER);
            List<CompletableFuture<Void>> consumers = new ArrayList<>();
            for (int i = 0; i < size; i++) {
                consumers.add(publisher.consume(value -> {}));
            }
            try (publisher;
                    Tasks tasks = new Tasks()) {
                tasks.repeat(VALUES, () -> publisher.submit(1));
            }
            consumers.forEach(CompletableFuture::join);
        }
    }

    /** Streams from a thread, through a publisher and a subscriber that each buffer so many values, to a thread. */
    @State(Scope.Thread)
    @OperationsPerInvocation(Tasks.OPERATIONS)
    public static class Bridges {
        @Param({"4", "256"})
        int size;

        @Benchmark
        public void parley() {
            try (Channel<Integer> channel = Channel.buffered(size);
                    FlowReceiver<Integer> receiver = Flows.subscribe(Flows.publisher(channel), size);
                    Tasks tasks = new Tasks()) {
                tasks.repeat(Tasks.OPERATIONS, () -> channel.send(1));
                tasks.repeat(Tasks.OPERATIONS, receiver::receive);
            }
        }

        @Benchmark
        public void jdk() {
            BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(size);
            try (var publisher = new SubmissionPublisher<Integer>(Thread::startVirtualThread, size);
                    Tasks tasks = new Tasks()) {
                publisher.consume(value -> put(queue, value));
                tasks.repeat(Tasks.OPERATIONS, () -> publisher.submit(1));
                tasks.repeat(Tasks.OPERATIONS, queue::take);
            }
        }

        private static void put(BlockingQueue<Integer> queue, Integer value) {
            try {
                queue.put(value);
            } catch (InterruptedException interrupted) {
                throw new IllegalStateException(interrupted);
            }
        }
    }

    /** Passes a byte to another thread and back through two pipes, while so many other pipes are waited for. */
    @State(Scope.Thread)
    @OperationsPerInvocation(RoundTrip.TRIPS)
    public static class RoundTrip {
        static final int TRIPS = 256;

        @Param({"0", "400"})
        int size;

        final List<Pipe> pipes = new ArrayList<>();

        @Setup
        public void open(BenchmarkParams params) throws IOException {
            boolean ours = params.getBenchmark().endsWith("parley");
            for (int i = 0; i < size + 2; i++) {
                Pipe pipe = Pipe.open();
                pipes.add(pipe);
                pipe.source().configureBlocking(!ours);
                if (i >= 2 && ours) {
                    IoEvents.readable(pipe.source()).syncAsync();
                } else if (i >= 2) {
                    Thread.startVirtualThread(
                            new FutureTask<>(() -> pipe.source().read(ByteBuffer.allocate(1))));
                }
            }
        }

        @TearDown
        public void close() throws IOException {
            for (Pipe pipe : pipes) {
                pipe.sink().close();
                pipe.source().close();
            }
        }

        @Benchmark
        public void parley() {
            exchange(source -> IoEvents.readable(source).sync().read(ByteBuffer.allocate(1)));
        }

        @Benchmark
        public void jdk() {
            exchange(source -> source.read(ByteBuffer.allocate(1)));
        }

        private void exchange(ThrowingConsumer<Pipe.SourceChannel, ?> read) {
            try (Tasks tasks = new Tasks()) {
                tasks.repeat(TRIPS, () -> {
                    pipes.get(0).sink().write(ByteBuffer.allocate(1));
                    read.accept(pipes.get(1).source());
                });
                tasks.repeat(TRIPS, () -> {
                    read.accept(pipes.get(0).source());
                    pipes.get(1).sink().write(ByteBuffer.allocate(1));
                });
            }
        }
    }

    private static void hold(int threads) {
        if (threads > 1) {
            Thread.yield();
        }
    }
}
