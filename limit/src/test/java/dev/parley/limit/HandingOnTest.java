package dev.parley.limit;

import static dev.parley.limit.OverLimit.BLOCK;
import static dev.parley.limit.OverLimit.KILL_OLD;
import static dev.parley.limit.Scenes.SECOND;
import static dev.parley.limit.Scenes.eventually;
import static dev.parley.limit.Scenes.limit;
import static dev.parley.limit.Scenes.settle;
import static dev.parley.limit.Scenes.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.sync.IVar;
import dev.parley.events.task.Scope;
import dev.parley.events.task.Task;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

/** A place is held until its permit is closed, whoever has that by then. */
class HandingOnTest {
    @OnBoth
    void aPermitOutlivesTheTaskThatReturnsIt(Placement placement) {
        placement.explore(limit(1, BLOCK), limiter -> {
            try (Permit returned = Task.spawn("taker", limiter::acquire).join()) {
                Task.sleep(SECOND);
                assertThat(limiter.tryAcquire()).isEmpty();
            }
        });
    }

    @Test
    void aPermitOutlivesTheThreadThatHandsItOn() throws Exception {
        try (Limiter limiter = Limiter.of(1);
                Limiter control = Limiter.builder(1).reclaimOnThreadEnd().build()) {
            FutureTask<List<Permit>> taker = new FutureTask<>(() -> List.of(limiter.acquire(), control.acquire()));
            Thread.startVirtualThread(taker);
            List<Permit> handed = taker.get();
            // The sweeper has seen the thread's end once the control has its place back.
            control.acquire().close();
            assertThat(limiter.tryAcquire()).isEmpty();
            handed.forEach(Permit::close);
            assertThat(limiter.stats().reclaimed()).isZero();
        }
    }

    @OnBoth
    void itComesBackAsItsTaskFailsOrEndsCancelledAndNoSooner(Placement placement) {
        placement.explore(limit(3, BLOCK), limiter -> {
            List<Permit> kept = new ArrayList<>();
            Task<?> failing = Task.run("failing", () -> {
                kept.addAll(List.of(
                        limiter.acquire(),
                        limiter.tryAcquire().get(),
                        limiter.acquireEvent().sync()));
                throw new IOException();
            });
            failing.doneEvent().sync();
            assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(3, 0, 0, 3, 0, 0, 3));

            Task<?> stubborn = start(() -> {
                kept.add(limiter.acquire());
                Event.timeout(SECOND).syncUninterruptibly();
                return Event.never().sync();
            });
            stubborn.cancel();
            settle();
            assertThat(limiter.stats().active()).isOne();
            stubborn.doneEvent().sync();
            kept.forEach(Permit::close);
            assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(3, 0, 0, 4, 0, 0, 4));
        });
    }

    @Test
    void givingThePlaceBackDoesNotCountAsHearingOfTheFailure() {
        IOException failure = new IOException();
        try (Limiter limiter = Limiter.of(1)) {
            assertThatThrownBy(() -> {
                        try (Scope scope = Scope.open()) {
                            scope.run("failing", () -> {
                                limiter.acquire();
                                throw failure;
                            });
                            Event.never().sync();
                        }
                    })
                    .hasCause(failure);
            assertThat(limiter.stats().active()).isZero();
        }
    }

    @OnBoth
    void attachingMovesTheWatchToTheNewTask(Placement placement) {
        placement.explore(limit(1, BLOCK), limiter -> {
            IVar<Permit> handed = new IVar<>();
            Task<?> giver = start(() -> {
                handed.put(limiter.acquire());
                return Event.never().sync();
            });
            Task<?> taker = start(() -> {
                handed.read().attach();
                return Event.never().sync();
            });
            giver.cancel();
            settle();
            assertThat(limiter.stats().active()).isOne();
            taker.cancel();
        });
    }

    @OnBoth
    void aForgottenPermitComesBackAndIsReportedButOneThatIsKeptOrAwaitedIsNot(Placement placement) throws Exception {
        Queue<String> warnings = new ConcurrentLinkedQueue<>();
        Logger log = Logger.getLogger(Limiter.class.getName());
        log.setFilter(entry -> !entry.getMessage().contains("forgetful") || !warnings.add(entry.getMessage()));
        IVar<Unit> responded = new IVar<>();
        try (Limiter limiter = placement.build(
                        limit(4, KILL_OLD).protectFor(Duration.ofDays(1)).name("forgetful\n"));
                Permit kept = limiter.acquire()) {
            limiter.acquire().detach(responded.readEvent());
            limiter.acquire();
            Permit last = limiter.acquire();
            limiter.acquireAsync();
            last.close();
            eventually("both leaks are reported", () -> {
                System.gc();
                return warnings.size() == 2;
            });
            assertThat(limiter.stats())
                    .extracting(Stats::active, Stats::leaked, Stats::reclaimed)
                    .containsExactly(2, 2L, 2L);
            assertThat(warnings).allMatch(text -> text.contains("without being closed") && !text.contains("\n"));
            responded.put(Unit.UNIT);
        } finally {
            log.setFilter(null);
        }
    }
}
