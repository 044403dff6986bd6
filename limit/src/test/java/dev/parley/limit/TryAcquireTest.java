package dev.parley.limit;

import static dev.parley.limit.OverLimit.BLOCK;
import static dev.parley.limit.OverLimit.KILL_NEW;
import static dev.parley.limit.OverLimit.KILL_OLD;
import static dev.parley.limit.Scenes.ask;
import static dev.parley.limit.Scenes.assertCapacity;
import static dev.parley.limit.Scenes.assertRefused;
import static dev.parley.limit.Scenes.eventually;
import static dev.parley.limit.Scenes.hold;
import static dev.parley.limit.Scenes.limit;
import static dev.parley.limit.Scenes.settle;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.sync.IVar;
import dev.parley.events.task.Scope;
import dev.parley.events.task.Task;
import dev.parley.handler.CannotSuspendException;
import dev.parley.handler.host.FrameHost;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import dev.parley.limit.LimitExceededException.Reason;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Taking a place with no wait, wherever the caller happens to be. */
class TryAcquireTest {
    @OnBoth
    void itNeverEvictsAndNeverOvertakesAWaiter(Placement placement) {
        for (OverLimit policy : List.of(BLOCK, KILL_OLD)) {
            placement.explore(limit(1, policy), limiter -> {
                Permit holder = hold(limiter, 1).getFirst();
                assertThat(limiter.tryAcquire()).isEmpty();
                settle();
                assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(1, 1, 0, 1, 1, 0, 0));
                CompletableFuture<Permit> waiter = ask(limiter);
                holder.close();
                assertThat(limiter.tryAcquire()).isEmpty();
                settle();
                waiter.resultNow().close();
            });
        }
    }

    @OnBoth
    void racersForTheLastPlaceLeaveItNeitherEmptyNorShared(Placement placement) {
        placement.explore(150, limit(1, KILL_NEW), limiter -> {
            List<Permit> entered = new ArrayList<>();
            IVar<Unit> over = new IVar<>();
            for (int i = 0; i < 4; i++) {
                boolean asks = i == 0;
                Task.run("racer", () -> {
                    catchThrowable(() -> entered.add(
                            asks ? limiter.acquire() : limiter.tryAcquire().get()));
                    over.read();
                });
            }
            settle();
            assertThat(entered).hasSize(1);
            entered.getFirst().close();
            over.put(Unit.UNIT);
        });
    }

    @OnBoth
    void ofThirtyTwoThreadsThatRaceForTheTenthPlaceOneEnters(Placement placement) throws Exception {
        try (Limiter limiter = placement.build(limit(10, KILL_NEW));
                ExecutorService threads = Executors.newFixedThreadPool(32)) {
            for (int i = 0; i < 9; i++) {
                limiter.acquire().detach(Event.never());
            }
            CyclicBarrier line = new CyclicBarrier(32);
            for (int round = 0; round < 30; round++) {
                int asking = round % 3 * 16;
                List<Callable<Permit>> racers = IntStream.range(0, 32)
                        .<Callable<Permit>>mapToObj(i -> () -> {
                            line.await();
                            return i < asking
                                    ? limiter.acquire()
                                    : limiter.tryAcquire().get();
                        })
                        .toList();
                assertThat(threads.invokeAll(racers))
                        .filteredOn(racer -> racer.state() == Future.State.SUCCESS)
                        .singleElement()
                        .satisfies(winner -> winner.resultNow().close());
            }
        }
    }

    @OnBoth
    void itWorksInAnInterruptedThread(Placement placement) {
        placement.explore(limit(1, BLOCK), limiter -> {
            Thread.currentThread().interrupt();
            useWithoutWaiting(limiter);
            limiter.close();
            assertThat(Thread.interrupted()).isTrue();
        });
    }

    @OnBoth
    void itWorksInsideAnotherTurn(Placement placement) {
        placement.explore(limit(1, KILL_NEW), limiter -> {
            CompletableFuture<Unit> turn = Event.always(Unit.UNIT)
                    .onCommit(unit -> {
                        useWithoutWaiting(limiter);
                        limiter.call(() -> assertRefused(Reason.FULL, limiter::acquire));
                    })
                    .syncAsync();
            assertThat(turn).isCompleted();
            assertCapacity(limiter, 1);
        });
    }

    @OnBoth
    void whereParkingIsForbiddenOnlyAWaitForAPlaceThrows(Placement placement) throws Exception {
        try (Limiter limiter = placement.build(limit(1, BLOCK));
                Installed eventLoop = Host.forbidParking("this is an event loop")) {
            for (int i = 0; i < 2_000; i++) {
                useWithoutWaiting(limiter);
                limiter.acquire().close();
            }
            try (Permit held = limiter.acquire()) {
                assertThatThrownBy(limiter::acquire).isInstanceOf(CannotSuspendException.class);
                assertThat(limiter.stats().waiting()).isZero();
            }
            Thread.currentThread().interrupt();
            assertThatThrownBy(limiter::acquire).isInstanceOf(InterruptedException.class);
        }
    }

    /**
     * The manager's task gets no turn here unless the caller waits, so nothing may be left for it to clear up.
     */
    @Test
    void aCallerThatOutrunsTheManagerLeavesNothingBehind() throws Exception {
        try (Scope oneAtATime = Scope.cooperative()) {
            try (Limiter limiter = Placement.OWN_THREAD.build(limit(1, OverLimit.KILL_OLD))) {
                WeakReference<Permit> first =
                        new WeakReference<>(limiter.tryAcquire().get());
                first.get().close();
                for (int i = 0; i < 2_000; i++) {
                    limiter.tryAcquire().get().close();
                }
                eventually("the first permit is forgotten", () -> {
                    System.gc();
                    return first.refersTo(null);
                });
            }
        }
    }

    @Test
    void aTryDoesNotWaitForTheManager() throws Exception {
        // The manager's task gets no turn, since nobody ticks its host.
        try (FrameHost host = FrameHost.open();
                Limiter limiter = Limiter.builder(1).onOwnThread().build()) {
            // From a thread that could wait, as the loop's own cannot.
            assertThat(CompletableFuture.supplyAsync(limiter::tryAcquire, Thread::startVirtualThread)
                            .get())
                    .isNotEmpty();
        }
    }

    @Test
    void anInterruptStopsAnAcquireWhereParkingIsForbiddenToo() {
        try (Limiter limiter = Limiter.of(0);
                Installed barrier = Host.forbidParking("a test")) {
            // This also loads the classes, which an instrumenting agent may not do with the flag set.
            assertThatThrownBy(limiter::acquire).isInstanceOf(CannotSuspendException.class);
            limiter.resize(1);
            Thread.currentThread().interrupt();
            assertThatThrownBy(limiter::acquire).isInstanceOf(InterruptedException.class);
            assertThat(limiter.stats().active()).isZero();
        }
    }

    private static void useWithoutWaiting(Limiter limiter) {
        for (int i = 0; i < 2; i++) {
            try (Permit permit = limiter.tryAcquire().get()) {
                assertThat(limiter.tryAcquire()).isEmpty();
                assertThat(limiter.stats().active()).isOne();
            }
            assertThat(limiter.stats().active()).isZero();
        }
    }
}
