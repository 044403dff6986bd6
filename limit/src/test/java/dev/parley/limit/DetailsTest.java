package dev.parley.limit;

import static dev.parley.limit.OverLimit.BLOCK;
import static dev.parley.limit.OverLimit.KILL_OLD;
import static dev.parley.limit.Scenes.ask;
import static dev.parley.limit.Scenes.hold;
import static dev.parley.limit.Scenes.limit;
import static dev.parley.limit.Scenes.settle;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.handler.CannotSuspendException;
import dev.parley.handler.Strand;
import dev.parley.handler.host.FrameHost;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What the broader scenes do not pin down. */
class DetailsTest {
    @Test
    void onlyOnOwnThreadStartsATask() {
        try (FrameHost host = FrameHost.open();
                Limiter inline = Limiter.of(1)) {
            assertThat(host.tasks()).isZero();
            Limiter.builder(1).onOwnThread().build().close();
            assertThat(host.tasks()).isOne();
        }
    }

    @Test
    void aLimiterAndItsPermitsSayItsName() throws Exception {
        try (Limiter limiter = Limiter.builder(1).name("orders").build();
                Permit permit = limiter.acquire()) {
            assertThat(List.of(limiter.name(), limiter.toString(), permit.toString()))
                    .containsExactly("orders", "limiter 'orders'", "permit of limiter 'orders'");
        }
    }

    @Test
    void aTryDoesNotWaitForAManagerThatHasLittleToRead() throws Exception {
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

    @Test
    void aPermitEvictedBeforeItIsTiedInterruptsItsNewHolderAndOneOnlyWatchedDoesNot() {
        Admission admission = admission();
        Permit watched = new Permit(admission, null);
        assertThat(watched.evictedEvent().poll()).isEmpty();
        watched.tieToCaller();
        assertThat(Thread.interrupted()).isFalse();
        Permit evicted = new Permit(admission, null);
        evicted.evict();
        evicted.tieToCaller();
        assertThat(Thread.currentThread().isInterrupted()).isTrue();
        admission.tally.walkIn();
        evicted.close();
        assertThat(Thread.interrupted()).isFalse();
    }

    @Test
    void aPermitClosedJustBeforeItsHoldersDeathIsHeardOfIsNotReclaimed() {
        Admission admission = admission();
        Permit permit = new Permit(admission);
        admission.walkIn(permit);
        permit.close();
        assertThat(permit.reclaim()).isFalse();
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

    private static Admission admission() {
        return new Admission(new Settings("test", KILL_OLD, 1, null, Duration.ZERO, false), 1);
    }

    @OnBoth
    void anEvictedStagesOwnFailureIsTheCause(Placement placement) {
        placement.explore(limit(1, KILL_OLD), limiter -> {
            IOException failure = new IOException("stopped");
            CompletableFuture<String> work = new CompletableFuture<>();
            CompletableFuture<String> result = limiter.callAsync(() -> work.thenApply(String::strip));
            settle();
            CompletableFuture<Permit> newcomer = ask(limiter);
            work.completeExceptionally(failure);
            settle();
            assertThat(result.exceptionNow()).isInstanceOf(LimitExceededException.class);
            assertThat(result.exceptionNow().getCause()).isSameAs(failure);
            newcomer.resultNow().close();
        });
    }

    @OnBoth
    void afterAShrinkEachNewcomerStillHasAVictimOfItsOwn(Placement placement) {
        placement.explore(limit(3, KILL_OLD), limiter -> {
            List<Permit> held = hold(limiter, 3);
            CompletableFuture<Permit> first = ask(limiter);
            limiter.resize(2);
            CompletableFuture<Permit> second = ask(limiter);
            assertThat(held).allMatch(Permit::isEvicted);
            held.forEach(Permit::close);
            settle();
            first.resultNow().close();
            second.resultNow().close();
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
