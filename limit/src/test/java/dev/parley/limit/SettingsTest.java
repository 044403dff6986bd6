package dev.parley.limit;

import static dev.parley.limit.OverLimit.BLOCK;
import static dev.parley.limit.Scenes.limit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.parley.events.ThrowingRunnable;
import dev.parley.handler.host.FrameHost;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bad arguments, and the names of policies. */
class SettingsTest {
    @ParameterizedTest
    @CsvSource({"block,BLOCK", "Kill-New,KILL_NEW", "kill_new,KILL_NEW", "KILL-OLD,KILL_OLD", "' kIll_olD ',KILL_OLD"})
    void policyNamesReadTheSameInAnyCase(String name, OverLimit policy) {
        assertThat(OverLimit.parse(name)).isEqualTo(policy);
    }

    @Test
    void aBadSettingIsRefusedByName() {
        Duration negative = Duration.ofNanos(-1);
        Limiter.Builder builder = Limiter.builder(1);
        assertBad("overLimit must be block, kill-new or kill-old, but is 'killold'", () -> OverLimit.parse("killold"));
        assertBad("limit must be zero or more, but is -1", () -> Limiter.of(-1));
        assertBad("maxWaiting must", () -> builder.maxWaiting(-1));
        assertBad("maxWait must", () -> builder.maxWait(negative));
        assertBad("protectFor must", () -> builder.protectFor(negative));
        assertNull("overLimit", () -> OverLimit.parse(null));
        assertNull("overLimit", () -> Limiter.of(1, null));
        assertNull("name", () -> builder.name(null));
        assertNull("maxWait", () -> builder.maxWait(null));
    }

    @OnBoth
    void aBadArgumentCostsNoPlace(Placement placement) {
        placement.explore(1, limit(1, BLOCK), limiter -> {
            assertBad("limit must", () -> limiter.resize(-1));
            assertNull("work", () -> limiter.call((ThrowingRunnable<IOException>) null));
            assertNull("work", () -> limiter.callAsync((Callable<CompletableFuture<String>>) null));
            assertNull("dispatcher", () -> limiter.limit(null));
            try (Permit permit = limiter.acquire()) {
                assertNull("detach", () -> permit.detach(null));
            }
            assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(1, 0, 0, 1, 0, 0, 0));
        });
    }

    @OnBoth
    void theLargestBoundsDoNotOverflow(Placement placement) {
        placement.explore(1, limit(Integer.MAX_VALUE, BLOCK).maxWaiting(Integer.MAX_VALUE), limiter -> {
            limiter.call(() -> limiter.tryAcquire().get().close());
            assertThat(limiter.stats().admitted()).isEqualTo(2);
        });
    }

    @Test
    void theDefaultPolicyBlocks() {
        try (Limiter limiter = Limiter.of(1)) {
            assertThat(limiter.overLimit()).isEqualTo(BLOCK);
        }
    }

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

    private static void assertBad(String message, Runnable call) {
        assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(message);
    }

    private static void assertNull(String name, ThrowingCallable call) {
        assertThatNullPointerException().isThrownBy(call).withMessageContaining(name + " must not be null");
    }
}
