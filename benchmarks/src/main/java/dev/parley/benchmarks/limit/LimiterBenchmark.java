package dev.parley.benchmarks.limit;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Lets callers loop through a limiter for a round. The figure is {@code calls}: elapsed time over calls finished. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(
        value = 1,
        jvmArgs = {"-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch", "-Dsun.misc.unsafe.memory.access=allow"})
@Warmup(iterations = 7, time = 100, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 100, timeUnit = TimeUnit.MILLISECONDS)
public class LimiterBenchmark {
    private static final int ROUND_MILLIS = 150;

    @Param
    public Contender contender = Contender.PARLEY;

    @Param
    public Load load = Load.ALONE;

    @Param({"false", "true"})
    public boolean virtual;

    private Contender.Gate gate = Runnable::run;
    private volatile boolean running;

    /** What a round counts. */
    @State(Scope.Thread)
    @AuxCounters
    public static class Finished {
        public long calls;
    }

    @Setup
    public void open() throws InterruptedException {
        gate = contender.open(load.free, load.held);
    }

    /** Gives the compiler the cores, which a crowd of callers would keep from it until after the warm-up. */
    @TearDown(Level.Iteration)
    public void rest() throws InterruptedException {
        Thread.sleep(100);
    }

    @Benchmark
    public void round(Finished finished) throws InterruptedException, ExecutionException {
        running = true;
        Thread.Builder threads = virtual ? Thread.ofVirtual() : Thread.ofPlatform();
        List<FutureTask<Long>> callers = new ArrayList<>();
        for (int i = 0; i < load.callers; i++) {
            callers.add(new FutureTask<>(this::callUntilStopped));
        }
        callers.forEach(threads::start);
        Thread.sleep(ROUND_MILLIS);
        running = false;
        for (FutureTask<Long> caller : callers) {
            finished.calls += caller.get();
        }
    }

    private long callUntilStopped() throws InterruptedException {
        Runnable work = load.work();
        long calls = 0;
        while (running) {
            gate.call(work);
            calls++;
        }
        return calls;
    }
}
