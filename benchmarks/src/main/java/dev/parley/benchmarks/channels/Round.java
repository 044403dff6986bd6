package dev.parley.benchmarks.channels;

import dev.parley.benchmarks.channels.Ledger.Tally;
import dev.parley.benchmarks.channels.Row.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The threads of one round. Confined to the thread that starts them. */
final class Round {
    private final Threads kind;
    private final Ledger ledger;
    private final List<Thread> threads = new ArrayList<>();
    private final Thread owner = Thread.currentThread();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    /** Platform threads start slowly, so without this the first of them would have the cores to themselves. */
    private final CountDownLatch allStarted = new CountDownLatch(1);

    interface Party {
        void play(Tally tally) throws Exception;
    }

    Round(Threads kind, Ledger ledger) {
        this.kind = kind;
        this.ledger = ledger;
    }

    void sender(Party party) {
        start(kind == Threads.VIRTUAL, party);
    }

    void receiver(Party party) {
        start(kind != Threads.PLATFORM, party);
    }

    private void start(boolean virtual, Party party) {
        Thread.Builder builder =
                virtual ? Thread.ofVirtual() : Thread.ofPlatform().daemon();
        threads.add(builder.start(() -> {
            try (Tally tally = ledger.open()) {
                if (!virtual) {
                    allStarted.await();
                }
                party.play(tally);
            } catch (Throwable thrown) {
                if (failure.compareAndSet(null, thrown)) {
                    owner.interrupt();
                }
            }
        }));
    }

    /** Lets the platform threads begin. */
    void begin() {
        allStarted.countDown();
    }

    /** Waits for every party. A lost message leaves one waiting, until JMH's timeout interrupts this. */
    void join() throws InterruptedException {
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException interrupted) {
            if (failure.get() == null) {
                throw interrupted;
            }
        }
        if (failure.get() != null) {
            throw new IllegalStateException("A party failed", failure.get());
        }
    }
}
