package dev.parley.benchmarks.limit;

import dev.parley.limit.Limiter;
import dev.parley.limit.Permit;
import java.util.ArrayDeque;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** One request's way through a limiter that so many keys share, behind so many waiters. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(
        value = 1,
        jvmArgs = {"-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch", "-Dsun.misc.unsafe.memory.access=allow"})
@Warmup(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
public class KeysBenchmark {
    private static final int LIMIT = 8;

    @Param({"10", "100000"})
    public int keys;

    @Param({"0", "100000"})
    public int waiters;

    private final Limiter limiter = Limiter.of(LIMIT);
    private final ArrayDeque<Permit> held = new ArrayDeque<>();
    private final SplittableRandom random = new SplittableRandom(1);

    @Setup
    public void fill() {

        for (int i = 0; i < LIMIT + waiters; i++) {
            ask();
        }
    }

    @Benchmark
    public void request() {
        held.remove().close();
        ask();
    }

    private void ask() {
        // A fresh text of one length, as a server would read from a header.
        limiter.key("tenant" + (1_000_000 + random.nextInt(keys)))
                .acquireAsync()
                .thenAccept(held::add);
    }
}
