package dev.parley.limit;

import static dev.parley.limit.OverLimit.BLOCK;
import static dev.parley.limit.OverLimit.KILL_NEW;
import static dev.parley.limit.Scenes.ask;
import static dev.parley.limit.Scenes.assertCapacity;
import static dev.parley.limit.Scenes.assertRefused;
import static dev.parley.limit.Scenes.hold;
import static dev.parley.limit.Scenes.limit;
import static dev.parley.limit.Scenes.settle;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.limit.LimitExceededException.Reason;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Places that pass from holder to newcomer with no word to the manager. */
class SpareTest {
    @OnBoth
    void thoseWhoAskFindEverySparePlace(Placement placement) {
        for (OverLimit policy : List.of(BLOCK, KILL_NEW)) {
            // More places than the tally keeps as spares.
            placement.explore(2, limit(200, policy), limiter -> {
                hold(limiter, 200).forEach(Permit::close);
                assertCapacity(limiter, 200);
            });
        }
    }

    @OnBoth
    void aSpareIsCountedLikeAnyPlace(Placement placement) {
        placement.explore(limit(1, KILL_NEW), limiter -> {
            limiter.acquire().close();
            assertThat(limiter.call(limiter::stats)).isEqualTo(new Stats(1, 1, 0, 2, 0, 0, 0));
            try (Permit held = limiter.acquireAsync().resultNow()) {
                assertThat(limiter.tryAcquire()).isEmpty();
                assertRefused(Reason.FULL, ask(limiter));
            }
            assertThat(limiter.stats()).isEqualTo(new Stats(1, 0, 0, 3, 2, 0, 0));
        });
    }

    @OnBoth
    void aShrinkDoesAwayWithSparePlaces(Placement placement) {
        placement.explore(limit(3, BLOCK), limiter -> {
            List<Permit> held = hold(limiter, 3);
            limiter.resize(1);
            settle();
            held.get(0).close();
            held.get(1).close();
            assertThat(limiter.tryAcquire()).isEmpty();
            CompletableFuture<Permit> waiter = ask(limiter);
            assertThat(waiter).isNotDone();
            held.get(2).close();
            settle();
            waiter.resultNow().close();
            assertCapacity(limiter, 1);
        });
    }

    @OnBoth
    void aSpareAdmitsNobodyWhoIsInterruptedOrTooLate(Placement placement) {
        placement.explore(limit(1, BLOCK), limiter -> {
            limiter.acquire().close();
            Thread.currentThread().interrupt();
            assertThatThrownBy(limiter::acquire).isInstanceOf(InterruptedException.class);
            limiter.close();
            assertRefused(Reason.CLOSED, limiter::acquire);
            assertRefused(Reason.CLOSED, limiter::tryAcquire);
        });
    }

    @Test
    void nobodyLeavesOrTakesASpareWhileAnotherAsks() {
        Tally tally = new Tally(3, 10);
        assertThat(List.of(tally.walkIn(), tally.walkIn(), tally.leaveSpare(), tally.ask()))
                .containsOnly(true);
        assertThat(List.of(tally.takeSpare(), tally.leaveSpare())).containsOnly(false);
        assertThat(List.of(tally.sweepSpares(), tally.sweepSpares())).containsExactly(1, 0);
        assertThat(tally.stats()).isEqualTo(new Stats(3, 1, 1, 2, 0, 0, 0));
    }
}
