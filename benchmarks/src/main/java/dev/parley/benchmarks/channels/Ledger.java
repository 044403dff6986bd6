package dev.parley.benchmarks.channels;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Makes the messages of a run, checks that they all arrive, and times a sample of them. */
public final class Ledger {
    /** A prime, so that the timed messages fall on every slot of a buffer. */
    private static final int SAMPLE_EVERY = 61;

    private static final int SAMPLES = 1 << 17;

    /** Untimed messages are reused, so that a row measures the library's garbage and not its own. */
    private static final Message[] UNTIMED =
            IntStream.range(0, SAMPLE_EVERY).mapToObj(i -> new Message(i, 0)).toArray(Message[]::new);

    /** A ring of the latest latencies. A writer claims its slot from {@link #sampled}; read between rounds. */
    private final long[] latencies = new long[SAMPLES];

    private final AtomicInteger sampled = new AtomicInteger();
    private final AtomicInteger parties = new AtomicInteger();

    // Totals of the round's closed tallies, guarded by this.
    private long totalSent;
    private long totalReceived;
    private long totalBalance;

    /** The steps of work for each message. Set before any round. */
    int work;

    private record Message(int value, long sentAt) {}

    /** One party's account, confined to it. */
    public final class Tally implements AutoCloseable {
        /** Staggered, so that parties which send few messages are sampled too. */
        private int value = Math.floorMod(parties.getAndIncrement(), SAMPLE_EVERY);

        private long sent;
        private long received;
        private long balance;

        /** What the work has come to. It is kept so that the compiler cannot leave the work out. */
        private long product = 1;

        private Tally() {}

        /** The message to send now. */
        public Object next() {
            sent++;
            balance += ++value;
            if (value < SAMPLE_EVERY) {
                return UNTIMED[value];
            }
            value = 0;
            return new Message(SAMPLE_EVERY, System.nanoTime());
        }

        /** Enters a message just received. */
        public void take(Object arrived) {
            Message message = (Message) arrived;
            received++;
            for (int step = work; step > 0; step--) {
                product = product * product + step;
            }
            balance -= message.value;
            if (message.value == SAMPLE_EVERY) {
                long latency = System.nanoTime() - message.sentAt;
                latencies[sampled.getAndIncrement() & (SAMPLES - 1)] = latency;
            }
        }

        @Override
        public void close() {
            synchronized (Ledger.this) {
                totalSent += sent;
                totalReceived += received;
                totalBalance += balance;
            }
        }
    }

    public Tally open() {
        return new Tally();
    }

    /** Ends a round and returns its hand-offs, or throws unless what arrived is what was sent, by count and by sum. */
    synchronized long settle() {
        long handOffs = totalReceived;
        if (handOffs == 0 || handOffs != totalSent || totalBalance != 0) {
            throw new IllegalStateException("%d messages were sent and %d arrived; their sums differ by %d"
                    .formatted(totalSent, handOffs, totalBalance));
        }
        totalSent = 0;
        totalReceived = 0;
        return handOffs;
    }

    void forgetLatencies() {
        sampled.set(0);
    }

    long p99Nanos() {
        long[] sorted = Arrays.copyOf(latencies, Math.min(sampled.get(), SAMPLES));
        Arrays.sort(sorted);
        return sorted.length == 0 ? 0 : sorted[sorted.length * 99 / 100];
    }
}
