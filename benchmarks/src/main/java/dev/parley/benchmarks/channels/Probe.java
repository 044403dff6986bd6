package dev.parley.benchmarks.channels;

import com.sun.management.ThreadMXBean;
import dev.parley.benchmarks.channels.Row.Threads;
import dev.parley.events.task.Task;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.openjdk.jol.info.GraphLayout;

/** The figures that are not throughput. Each is taken in a JVM of its own, which prints it as its last line. */
public enum Probe {
    ALLOCATION("Bytes allocated by a send and a receive that need not wait, capacity 16"),
    IDLE("Bytes in a new rendezvous channel"),
    BLOCKED("Bytes of heap for each of a million blocked receivers (Parley: tasks; others: virtual threads)"),
    TRICKLE_VIRTUAL("CPU µs per message at 1,000 a second, virtual threads"),
    TRICKLE_PLATFORM("CPU µs per message at 1,000 a second, platform threads");

    private static final int MILLION = 1_000_000;

    final String title;

    Probe(String title) {
        this.title = title;
    }

    /** Takes the names of a probe and of a contender. */
    public static void main(String[] args) throws InterruptedException {
        Library<?> library = Contender.valueOf(args[1]).library();
        double figure = switch (valueOf(args[0])) {
            case ALLOCATION -> allocation(library);
            case IDLE -> idleSize(library);
            case BLOCKED -> blockedHeap(library);
            case TRICKLE_VIRTUAL -> trickleCpu(library, Threads.VIRTUAL);
            case TRICKLE_PLATFORM -> trickleCpu(library, Threads.PLATFORM);
        };
        System.out.println(figure);
    }

    boolean covers(Contender contender) {
        return contender == Contender.PARLEY
                || contender == Contender.JDK
                || (contender == Contender.JOX && this != BLOCKED);
    }

    private static <C> double allocation(Library<C> library) throws InterruptedException {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        C channel = library.channel(16);
        Object message = new Object();
        long allocated = 0;
        for (int pass = 0; pass < 3; pass++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < MILLION; i++) {
                library.send(channel, message);
                if (library.receive(channel) != message) {
                    throw new IllegalStateException("The message that arrived is not the one that was sent");
                }
            }
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }
        return (double) allocated / MILLION;
    }

    /** What a second channel adds to a first, which leaves out the constants that they share. */
    private static double idleSize(Library<?> library) {
        Object first = library.channel(0);
        return GraphLayout.parseInstance(first, library.channel(0)).totalSize()
                - GraphLayout.parseInstance(first).totalSize();
    }

    private static <C> double blockedHeap(Library<C> library) throws InterruptedException {
        C channel = library.channel(0);
        CountDownLatch started = new CountDownLatch(MILLION);
        CountDownLatch served = new CountDownLatch(MILLION);
        long before = liveHeap();
        for (int i = 0; i < MILLION; i++) {
            if (library instanceof ParleyLibrary) {
                Task.run("blocked", () -> block(library, channel, started, served));
            } else {
                Thread.startVirtualThread(() -> {
                    try {
                        block(library, channel, started, served);
                    } catch (InterruptedException unexpected) {
                        throw new IllegalStateException(unexpected);
                    }
                });
            }
        }
        started.await();
        long held = liveHeap() - before;
        // Shows that they were all still there to be measured.
        for (int i = 0; i < MILLION; i++) {
            library.send(channel, started);
        }
        served.await();
        return (double) held / MILLION;
    }

    private static <C> void block(Library<C> library, C channel, CountDownLatch started, CountDownLatch served)
            throws InterruptedException {
        started.countDown();
        library.receive(channel);
        served.countDown();
    }

    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    /** Counts the Java threads' CPU time, which is exact; the process's comes in ticks and includes the compiler's. */
    private static <C> double trickleCpu(Library<C> library, Threads kind) throws InterruptedException {
        int unpaced = 20_000;
        int messages = unpaced + 3_000;
        C channel = library.channel(0);
        Ledger ledger = new Ledger();
        Round round = new Round(kind, ledger);
        CountDownLatch steady = new CountDownLatch(1);
        AtomicLong arrived = new AtomicLong();
        round.sender(tally -> {
            for (int i = 0; i < unpaced; i++) {
                library.send(channel, tally.next());
            }
            steady.countDown();
            long due = System.nanoTime();
            for (int i = unpaced; i < messages; i++) {
                due += TimeUnit.MILLISECONDS.toNanos(1);
                TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
                library.send(channel, tally.next());
            }
        });
        round.receiver(tally -> {
            for (int i = 0; i < messages; i++) {
                tally.take(library.receive(channel));
                arrived.incrementAndGet();
            }
        });
        javaThreadsCpuNanos(); // Loads its classes outside the window.
        round.begin();
        steady.await();
        Thread.sleep(400);
        long cpuBefore = javaThreadsCpuNanos();
        long arrivedBefore = arrived.get();
        Thread.sleep(2_400);
        double micros = (javaThreadsCpuNanos() - cpuBefore) / 1e3 / (arrived.get() - arrivedBefore);
        round.join();
        ledger.settle();
        return micros;
    }

    private static long javaThreadsCpuNanos() {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        return LongStream.of(threads.getThreadCpuTime(threads.getAllThreadIds()))
                .sum();
    }
}
