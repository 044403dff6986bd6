package dev.parley.limit;

import static dev.parley.limit.OverLimit.BLOCK;
import static dev.parley.limit.OverLimit.KILL_OLD;
import static dev.parley.limit.Scenes.ask;
import static dev.parley.limit.Scenes.hold;
import static dev.parley.limit.Scenes.limit;
import static dev.parley.limit.Scenes.settle;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.handler.host.FrameHost;
import java.io.IOException;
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
