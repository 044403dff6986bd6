package dev.parley.benchmarks.hosts;

import dev.parley.events.Ticker;
import dev.parley.handler.host.Coroutine;
import dev.parley.handler.host.FrameHost;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.TestHost;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** What it costs to run a task under the frame host, and to pass time under the test host. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class HostBenchmark {
    private static final int TASKS = 1000;
    private static final Duration STEP = Duration.ofMillis(16);

    /** A frame host whose tasks each wait for the next frame. */
    @State(Scope.Thread)
    public static class Frames {
        private FrameHost host;

        @Setup
        public void open() {
            host = FrameHost.open();
            for (int i = 0; i < TASKS; i++) {
                host.spawn("task", () -> {
                    while (true) {
                        host.nextFrame();
                    }
                });
            }
        }

        @TearDown
        public void close() {
            host.close();
        }
    }

    /** Bare coroutines that only pause: the least that a host which resumes each of them could do. */
    @State(Scope.Thread)
    public static class Coroutines {
        private final List<Coroutine> all = new ArrayList<>();

        @Setup
        public void open() {
            for (int i = 0; i < TASKS; i++) {
                all.add(Host.create(() -> {
                    while (true) {
                        Coroutine.pause();
                    }
                }));
            }
        }

        @TearDown
        public void close() {
            all.forEach(Coroutine::close);
        }
    }

    @Benchmark
    @OperationsPerInvocation(TASKS)
    public void frameHostActivation(Frames frames) {
        int activations = frames.host.tick(STEP);
        if (activations != TASKS) {
            throw new IllegalStateException("A tick made " + activations + " activations, not " + TASKS);
        }
    }

    /** The same where the scheduler cannot move the tasks from core to core. */
    @Benchmark
    @OperationsPerInvocation(TASKS)
    @Fork(value = 1, jvmArgsAppend = "-Djdk.virtualThreadScheduler.parallelism=1")
    public void frameHostActivationOnOneCarrier(Frames frames) {
        frameHostActivation(frames);
    }

    @Benchmark
    @OperationsPerInvocation(TASKS)
    public void resumeFromHostThread(Coroutines coroutines) {
        coroutines.all.forEach(Coroutine::resume);
    }

    /** The first run in a fresh JVM, class loading included, as a lone test would see it. */
    @Benchmark
    @BenchmarkMode(Mode.SingleShotTime)
    @OutputTimeUnit(TimeUnit.MILLISECONDS)
    @Warmup(iterations = 0)
    @Measurement(iterations = 1)
    @Fork(5)
    public void testHostHour() {
        TestHost.Trace trace = TestHost.run(1, () -> {
            Ticker ticker = Ticker.every(Duration.ofSeconds(1));
            for (int i = 0; i < 3600; i++) {
                ticker.event().sync();
            }
        });
        if (!trace.elapsed().equals(Duration.ofHours(1))) {
            throw new IllegalStateException("The run took " + trace.elapsed() + " of virtual time, not an hour");
        }
    }
}
