package dev.parley.benchmarks.channels;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;

final class JdkLibrary implements Library<BlockingQueue<Object>> {
    @Override
    public BlockingQueue<Object> channel(int capacity) {
        return capacity == 0 ? new SynchronousQueue<>() : new ArrayBlockingQueue<>(capacity);
    }

    @Override
    public void send(BlockingQueue<Object> channel, Object message) throws InterruptedException {
        channel.put(message);
    }

    @Override
    public Object receive(BlockingQueue<Object> channel) throws InterruptedException {
        return channel.take();
    }

    @Override
    public Object receive(BlockingQueue<Object> channel, Duration timeout) throws InterruptedException {
        return Objects.requireNonNull(channel.poll(timeout.toNanos(), TimeUnit.NANOSECONDS), "timed out");
    }
}
