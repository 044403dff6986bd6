package dev.parley.benchmarks.channels;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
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
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * One cell of the table. An invocation is a round: it starts the parties, lets them exchange their messages, and checks
 * that all arrived. Rows differ in cost a thousandfold, so each round is sized from the last to take a little longer
 * than an iteration. Read the {@code :message} line of JMH's output, which is the time for one message.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 0)
@Measurement(iterations = ChannelBenchmark.MEASURED_ROUNDS, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
        value = 1,
        jvmArgs = {"-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-Dsun.misc.unsafe.memory.access=allow"})
@State(Scope.Thread)
public class ChannelBenchmark {
    /** A round's length, in iterations: enough over one that a round which ends early still fills its iteration. */
    static final double ROUND_LENGTH = 1.5;

    static final int MEASURED_ROUNDS = 5;
    static final int MOST_WARMUP_ROUNDS = 24;

    /** The compiler is quiet once it has worked for less than {@link #QUIET_SHARE} of this many rounds. */
    private static final double QUIET_ROUNDS = 4;

    private static final double QUIET_SHARE = 0.1;
    private static final double MOST_GROWTH = 4;

    @Param({"PARLEY", "JOX", "JDK"})
    public Contender contender = Contender.PARLEY;

    @Param({"stream:0", "pingpong", "stream:64", "mpmc:0", "mpmc:64", "pairs:0", "chain:0", "chain:16", "timed"})
    public String row = "";

    private final OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private final Ledger ledger = new Ledger();
    private Row parsed;
    private Workloads workloads;
    private double roundNanos;
    private double turns = 1;

    /** Makes JMH divide the time by the messages. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.OPERATIONS)
    public static class Passed {
        public long message;
    }

    /** Figures that JMH adds up over the iterations. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Totals {
        public long messages;
        public long cpuNanos;
        /** Over all the measured iterations of a fork, so it is set in the last one only. */
        public long p99Nanos;

        private Ledger ledger;

        @TearDown(Level.Trial)
        public void readLatency() {
            p99Nanos = ledger.p99Nanos();
        }
    }

    /**
     * Plays rounds until the JIT compiler has gone quiet. That takes some libraries several times as long as others, so
     * a fixed warm-up would either be unfair to them or waste most of a run.
     */
    @Setup(Level.Trial)
    public void warmUp(BenchmarkParams params) throws ReflectiveOperationException, InterruptedException {
        parsed = Row.parse(row);
        ledger.work = parsed.work();
        workloads = contender.workloads();
        roundNanos = ROUND_LENGTH * params.getMeasurement().getTime().convertTo(TimeUnit.NANOSECONDS);

        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        long start = System.nanoTime();
        long quietSince = start;
        long compiledMillis = 0;
        while (System.nanoTime() - quietSince < QUIET_ROUNDS * roundNanos
                && System.nanoTime() - start < MOST_WARMUP_ROUNDS * roundNanos) {
            play();
            if (compiler.getTotalCompilationTime() - compiledMillis > QUIET_SHARE * QUIET_ROUNDS * roundNanos / 1e6) {
                compiledMillis = compiler.getTotalCompilationTime();
                quietSince = System.nanoTime();
            }
        }
        ledger.forgetLatencies();
    }

    @Benchmark
    public void round(Passed passed, Totals totals) throws InterruptedException {
        long cpuBefore = system.getProcessCpuTime();
        long messages = play();
        passed.message += messages;
        totals.messages += messages;
        totals.cpuNanos += system.getProcessCpuTime() - cpuBefore;
        totals.ledger = ledger;
    }

    /** Plays a round, sizes the next from it, and returns its messages. */
    private long play() throws InterruptedException {
        long start = System.nanoTime();
        workloads.play(parsed, (int) turns, ledger);
        turns = Math.max(1, turns * Math.min(MOST_GROWTH, roundNanos / (System.nanoTime() - start)));
        return ledger.settle() / parsed.handOffsPerMessage();
    }
}
