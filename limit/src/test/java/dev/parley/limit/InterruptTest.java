package dev.parley.limit;

import static dev.parley.limit.OverLimit.KILL_OLD;
import static dev.parley.limit.Scenes.SECOND;
import static dev.parley.limit.Scenes.assertRefused;
import static dev.parley.limit.Scenes.limit;
import static dev.parley.limit.Scenes.start;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.sync.IVar;
import dev.parley.events.task.Task;
import dev.parley.limit.LimitExceededException.Reason;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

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

    /** Sends a newcomer that gives up once it has had its effect, and leaves the caller's flag alone. */
    private static void evict(Limiter limiter) {
        CompletableFuture<Permit> newcomer = limiter.acquireEvent().syncAsync();
        Event.timeout(Duration.ofNanos(1)).syncUninterruptibly();
        assertThat(newcomer.cancel(true)).isTrue();
    }
}
