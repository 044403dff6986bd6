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

/** Places that pass from holder to newcomer with no word to the manager. */
class FastPathTest {
    @OnBoth
    void thoseWhoAskFindEveryFreedPlace(Placement placement) {
        for (OverLimit policy : List.of(BLOCK, KILL_NEW)) {

            placement.explore(2, limit(200, policy), limiter -> {
                hold(limiter, 200).forEach(Permit::close);
                assertCapacity(limiter, 200);
            });
        }
    }

    @OnBoth
    void aPlaceTakenThereIsCountedLikeAnyOther(Placement placement) {
        placement.explore(limit(1, KILL_NEW), limiter -> {
            limiter.acquire().close();
            assertThat(Counts.of(limiter.call(limiter::stats))).isEqualTo(new Counts(1, 1, 0, 2, 0, 0, 0));
            try (Permit held = limiter.acquireAsync().resultNow()) {
                assertThat(limiter.tryAcquire()).isEmpty();
                assertRefused(Reason.FULL, ask(limiter));
            }
            assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(1, 0, 0, 3, 2, 0, 0));
        });
    }

    @OnBoth
    void aPlaceFreedAfterAShrinkGoesToNobody(Placement placement) {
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
    void itAdmitsNobodyWhoIsInterruptedOrTooLate(Placement placement) {
        placement.explore(limit(1, BLOCK), limiter -> {
            limiter.acquire().close();
            Thread.currentThread().interrupt();
            assertThatThrownBy(limiter::acquire).isInstanceOf(InterruptedException.class);
            limiter.close();
            assertRefused(Reason.CLOSED, limiter::acquire);
            assertRefused(Reason.CLOSED, limiter::tryAcquire);
        });
    }

    @OnBoth
    void closingLetsGoOfAPlaceLeftAfterwards(Placement placement) {
        placement.explore(limit(2, BLOCK), limiter -> {
            List<Permit> held = hold(limiter, 2);
            held.get(0).close();
            limiter.close();
            held.get(1).close();
            assertThat(limiter.stats().active()).isZero();
        });
    }
}
