package dev.parley.limit;

import static dev.parley.limit.OverLimit.BLOCK;
import static dev.parley.limit.OverLimit.KILL_OLD;
import static dev.parley.limit.Scenes.SECOND;
import static dev.parley.limit.Scenes.assertRefused;
import static dev.parley.limit.Scenes.limit;
import static dev.parley.limit.Scenes.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.sync.IVar;
import dev.parley.events.task.Task;
import dev.parley.handler.Strand;
import dev.parley.limit.LimitExceededException.Reason;
import java.io.IOException;
import java.nio.channels.spi.AbstractInterruptibleChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** What becomes of an eviction's interrupt. */
class InterruptTest {
    @OnBoth
    void closingOnItsOwnThreadClearsIt(Placement placement) {
        placement.explore(limit(1, KILL_OLD), limiter -> {
            Permit permit = limiter.acquire();
            evict(limiter);
            assertThat(Thread.currentThread().isInterrupted()).isTrue();
            permit.close();
            assertThat(Thread.interrupted()).isFalse();
        });
    }

    @OnBoth
    void aSecondCloseLeavesALaterInterruptAlone(Placement placement) {
        placement.explore(limit(1, KILL_OLD), limiter -> {
            Permit permit = limiter.acquire();
            evict(limiter);
            permit.close();
            Thread.currentThread().interrupt();
            permit.close();
            assertThat(Thread.interrupted()).isTrue();
        });
    }

    @OnBoth
    void aFlagThatWasSetBeforeStays(Placement placement) {
        for (boolean evicted : new boolean[] {false, true}) {
            placement.explore(limit(1, KILL_OLD), limiter -> {
                try (Permit permit = limiter.acquire()) {
                    Thread.currentThread().interrupt();
                    if (evicted) {
                        evict(limiter);
                    }
                }
                assertThat(Thread.interrupted()).isTrue();
            });
        }
    }

    @OnBoth
    void itStaysUntilAnOuterPermitThatIsEvictedTooIsClosed(Placement placement) {
        for (boolean outerFirst : new boolean[] {false, true}) {
            placement.explore(limit(1, KILL_OLD), outer -> {
                try (Limiter inner = placement.build(limit(1, KILL_OLD));
                        Permit outerPermit = outer.acquire()) {
                    assertRefused(
                            Reason.EVICTED,
                            () -> inner.call(() -> {
                                evict(outerFirst ? outer : inner);
                                evict(outerFirst ? inner : outer);
                                Task.sleep(SECOND);
                            }));
                    assertThat(Thread.currentThread().isInterrupted()).isTrue();
                }
                assertThat(Thread.interrupted()).isFalse();
            });
        }
    }

    @OnBoth
    void itStaysInACancelledTask(Placement placement) {
        placement.explore(limit(1, KILL_OLD), limiter -> {
            IVar<Unit> cancelled = new IVar<>();
            Task<Boolean> task = start(() -> {
                limiter.call(() -> cancelled.readEvent().syncUninterruptibly());
                return Thread.interrupted();
            });
            evict(limiter);
            task.cancel();
            cancelled.put(Unit.UNIT);
            assertThat(task.join()).isTrue();
        });
    }

    @OnBoth
    void aDetachedPermitIsEvictedWithNoInterrupt(Placement placement) {
        placement.explore(limit(1, KILL_OLD), limiter -> {
            try (Permit permit = limiter.acquire()) {
                permit.detach(Event.never());
                evict(limiter);
                assertThat(Thread.interrupted()).isFalse();
                assertThat(permit.evictedEvent().poll()).isNotEmpty();
            }
            try (Permit permit = limiter.acquire()) {
                evict(limiter);
                permit.detach(Event.never());
                assertThat(Thread.interrupted()).isFalse();
            }
        });
    }

    @OnBoth
    void aPermitEvictedBeforeItIsAttachedInterruptsItsNewHolderAndOneOnlyWatchedDoesNot(Placement placement) {
        placement.explore(limit(1, KILL_OLD), limiter -> {
            try (Permit permit = limiter.acquireAsync().resultNow()) {
                assertThat(permit.evictedEvent().poll()).isEmpty();
                permit.attach();
                assertThat(Thread.interrupted()).isFalse();
                permit.detach();
                evict(limiter);
                permit.attach();
                assertThat(Thread.currentThread().isInterrupted()).isTrue();
            }
            assertThat(Thread.interrupted()).isFalse();
        });
    }

    @OnBoth
    void aStopIsAccountedForAsAnEvictionIs(Placement placement) {
        placement.explore(limit(2, BLOCK), limiter -> {
            Permit outer = limiter.acquire();
            try (Permit inner = limiter.acquire()) {
                outer.stop();
                inner.stop();
                assertThat(List.of(inner.isStopped(), inner.isEvicted())).containsExactly(true, false);
            }
            assertThat(Thread.currentThread().isInterrupted()).isTrue();
            outer.close();
            outer.stop();
            assertThat(Thread.interrupted()).isFalse();
        });
    }

    /** An interrupt closes the channel that its thread is blocked on, in the interrupter, however long that takes. */
    @OnBoth
    void oneThatBlocksHoldsUpNobodyElse(Placement placement) throws Exception {
        SlowToClose channel = new SlowToClose();
        try (Limiter limiter = placement.build(limit(2, KILL_OLD))) {
            Thread victim = Thread.ofPlatform().start(() -> catchThrowable(() -> limiter.call(channel::block)));
            channel.blocked.await();
            Permit second = limiter.acquireAsync().get();
            CompletableFuture<Permit> first = limiter.acquireAsync();
            channel.closing.await();

            CompletableFuture<Permit> later = limiter.acquireAsync();
            second.evictedEvent().sync();
            limiter.resize(4);
            List.of(first.get(), later.get(), second).forEach(Permit::close);
            channel.mayClose.countDown();
            victim.join();
        }
    }

    private static final class SlowToClose extends AbstractInterruptibleChannel {
        final CountDownLatch blocked = new CountDownLatch(1);
        final CountDownLatch closing = new CountDownLatch(1);
        final CountDownLatch mayClose = new CountDownLatch(1);

        void block() throws IOException {
            begin();
            blocked.countDown();
            CompletableFuture.runAsync(this::awaitLeave, Thread::startVirtualThread)
                    .join();
            end(true);
        }

        @Override
        protected void implCloseChannel() {
            closing.countDown();
            awaitLeave();
        }

        private void awaitLeave() {
            assertThat(catchThrowable(mayClose::await)).isNull();
        }
    }

    /** Real threads, since the race is between two instructions of the evictor and the holder's close. */
    @OnBoth
    void itNeverLandsOutsideThePermit(Placement placement) throws Exception {
        try (Limiter limiter = placement.build(limit(1, KILL_OLD));
                ExecutorService threads = Executors.newFixedThreadPool(3)) {
            Callable<Integer> strays = () -> {
                int seen = 0;
                while (limiter.stats().evicted() < 1_000) {
                    try {
                        limiter.call(Thread::yield);
                    } catch (InterruptedException stray) {
                        seen++;
                    }
                    seen += Thread.interrupted() ? 1 : 0;
                }
                return seen;
            };
            assertThat(threads.invokeAll(List.of(strays, strays, strays)))
                    .map(Future::resultNow)
                    .containsOnly(0);
        }
    }

    @Test
    void anEarlierEvictionHasNoBearingOnALaterOne() {
        Strand self = Strand.current();
        Interrupts.send(self);
        Interrupts.retract(self);
        Thread.currentThread().interrupt();
        Interrupts.send(self);
        Interrupts.retract(self);
        assertThat(Thread.interrupted()).as("set before the second").isTrue();
    }

    /** Sends a newcomer that gives up once it has had its effect, and leaves the caller's flag alone. */
    private static void evict(Limiter limiter) {
        CompletableFuture<Permit> newcomer = limiter.acquireEvent().syncAsync();
        Event.timeout(Duration.ofNanos(1)).syncUninterruptibly();
        assertThat(newcomer.cancel(true)).isTrue();
    }
}
