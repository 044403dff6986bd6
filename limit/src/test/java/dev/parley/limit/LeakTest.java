package dev.parley.limit;

import static dev.parley.limit.OverLimit.BLOCK;
import static dev.parley.limit.OverLimit.KILL_OLD;
import static dev.parley.limit.Scenes.SECOND;
import static dev.parley.limit.Scenes.assertCapacity;
import static dev.parley.limit.Scenes.hold;
import static dev.parley.limit.Scenes.limit;
import static dev.parley.limit.Scenes.settle;
import static dev.parley.limit.Scenes.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.sync.IVar;
import dev.parley.events.task.Task;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/** Every way of leaving gives the place back, once. */
class LeakTest {
    @OnBoth
    void throwsErrorsCancelsAndBrokenConnectionsLeakNothing(Placement placement) {
        for (OverLimit policy : OverLimit.values()) {
            placement.explore(2, limit(5, policy), limiter -> {
                for (int i = 0; i < 50; i++) {
                    IOException failure = new IOException();
                    assertThatThrownBy(() -> limiter.call(() -> {
                                throw failure;
                            }))
                            .isSameAs(failure);
                    assertThatThrownBy(() -> limiter.call(() -> {
                                throw new StackOverflowError();
                            }))
                            .isInstanceOf(StackOverflowError.class);
                    start(() -> limiter.call(() -> Event.never().sync())).cancel();
                    IVar<Unit> reset = new IVar<>();
                    limiter.acquire().detach(reset.readEvent());
                    reset.put(Unit.UNIT);
                }
                settle();
                assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(5, 0, 0, 200, 0, 0, 50));
                assertCapacity(limiter, 5);
            });
        }
    }

    @OnBoth
    void closingTwiceReleasesOnce(Placement placement) {
        for (OverLimit policy : OverLimit.values()) {
            placement.explore(limit(2, policy), limiter -> {
                Permit permit = limiter.acquire();
                IVar<Unit> broken = new IVar<>();
                permit.detach(broken.readEvent());
                Task<Unit> elsewhere = Task.run("closer", permit::close);
                Task.run("breaker", () -> broken.put(Unit.UNIT));
                permit.close();
                elsewhere.join();
                permit.detach(Event.always(Unit.UNIT));
                assertCapacity(limiter, 2);
            });
        }
    }

    @OnBoth
    void aGrantThatRacesWithGivingUpIsEitherHeldOrFree(Placement placement) {
        AtomicInteger granted = new AtomicInteger();
        for (OverLimit policy : List.of(BLOCK, KILL_OLD)) {
            placement.explore(50, limit(1, policy), limiter -> {
                Permit holder = hold(limiter, 1).getFirst();
                Task<Unit> waiter = start(() -> {
                    limiter.call(granted::incrementAndGet);
                    return Unit.UNIT;
                });
                Task.run("releaser", holder::close);
                Task.run("canceller", () -> {
                    Event.always(Unit.UNIT).sync();
                    waiter.cancel();
                });
                settle();
                assertCapacity(limiter, 1);
            });
        }
        assertThat(granted).as("each side won some").hasValueBetween(1, 99);
    }

    @OnBoth
    void anInterruptedCallerTakesNothing(Placement placement) {
        placement.explore(limit(1, BLOCK), limiter -> {
            Thread.currentThread().interrupt();
            assertThatThrownBy(limiter::acquire).isInstanceOf(InterruptedException.class);
            Thread.currentThread().interrupt();
            assertThatThrownBy(limiter.acquireEvent()::sync).isInstanceOf(InterruptedException.class);
            assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(1, 0, 0, 0, 0, 0, 0));
        });
    }

    @OnBoth
    void ifAskedForATaskThatEndsHoldingAPermitLosesItWithinAFifthOfASecond(Placement placement) {
        for (OverLimit policy : OverLimit.values()) {
            placement.explore(4, limit(3, policy).reclaimOnThreadEnd(), limiter -> {
                start(limiter::acquire);
                start(limiter::tryAcquire);
                start(limiter.acquireEvent()::sync);
                Task.sleep(Duration.ofMillis(200));
                assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(3, 0, 0, 3, 0, 0, 3));
                assertCapacity(limiter, 3);
            });
        }
    }

    @OnBoth
    void ifAskedForARealThreadThatEndsHoldingAPermitLosesIt(Placement placement) throws Exception {
        try (Limiter limiter = placement.build(limit(1, BLOCK).reclaimOnThreadEnd())) {
            for (Thread.Builder kind : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
                FutureTask<Permit> dying = new FutureTask<>(limiter::acquire);
                kind.start(dying);
                Permit left = dying.get();
                limiter.call(left::close);
            }
            assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(1, 0, 0, 4, 0, 0, 2));
        }
    }

    @OnBoth
    void detachedAndAsyncPermitsOutliveTheirThread(Placement placement) {
        placement.explore(limit(2, BLOCK).reclaimOnThreadEnd(), limiter -> {
            Permit detached = start(() -> {
                        Permit permit = limiter.acquire();
                        permit.detach(Event.never());
                        return permit;
                    })
                    .join();
            Permit async = start(limiter.acquireEvent()::syncAsync).join().resultNow();
            Task.sleep(SECOND);
            assertThat(limiter.stats().active()).isEqualTo(2);
            detached.close();
            async.close();
        });
    }

    @OnBoth
    void aLaterDetachReplacesTheEventAndACloseWithdrawsIt(Placement placement) {
        placement.explore(limit(1, BLOCK), limiter -> {
            Channel<String> first = Channel.rendezvous();
            Channel<String> second = Channel.rendezvous();
            Permit permit = limiter.acquire();
            permit.detach(first.receiveEvent());
            permit.detach(second.receiveEvent());
            assertThat(first.trySend("gone")).isFalse();
            permit.close();
            assertThat(second.trySend("gone")).isFalse();
            assertThat(limiter.stats().reclaimed()).isZero();
        });
    }

    @OnBoth
    void anAbandonedEventThatFailsFreesThePlaceAndHarmsNobody(Placement placement) {
        placement.explore(limit(1, BLOCK), limiter -> {
            limiter.acquire().detach(Event.from(CompletableFuture.failedFuture(new IOException("reset"))));
            limiter.acquire().detach(Event.guard(() -> {
                throw new IOException("reset");
            }));
            assertCapacity(limiter, 1);
        });
    }

    @OnBoth
    void aClosedLimiterStillReclaims(Placement placement) {
        placement.explore(limit(1, BLOCK), limiter -> {
            limiter.acquire().detach(Event.timeout(SECOND));
            limiter.close();
            Task.sleep(SECOND.multipliedBy(2));
            assertThat(limiter.stats().reclaimed()).isOne();
        });
    }
}
