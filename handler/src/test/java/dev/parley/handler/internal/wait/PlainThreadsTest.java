package dev.parley.handler.internal.wait;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlainThreadsTest {
    @Test
    void aBusyThreadIsStoppedByACancellationWhoseInterruptItSwallowed() throws Exception {
        whenRemembered(record -> {
            Cancellation.cancel(record.cancelState());
            assertThat(Thread.interrupted()).isTrue();
            assertNeverPlain();
        });
    }

    @Test
    void aBusyCoroutineIsStoppedWhenItsHostCloses() throws Exception {
        whenRemembered(record -> {
            record.unwind();
            assertNeverPlain();
        });
    }

    @Test
    void aBusyThreadIsPlainExceptUnderAHost() throws Exception {
        whenRemembered(record -> {
            try (Installed barrier = Host.forbidParking("a test")) {
                assertNeverPlain();
            }
            assertThat(ThreadRecord.isCallerPlain()).isTrue();
        });
    }

    @Test
    void aBusyThreadIsStoppedByAnInterrupt() throws Exception {
        whenRemembered(record -> {
            Thread.currentThread().interrupt();
            assertNeverPlain();
        });
    }

    @Test
    void aThreadThatIsToldOfItsCancellationIsForgottenWithoutWaitingForItsCanceller() throws Exception {
        for (Consumer<ThreadRecord> stop : List.<Consumer<ThreadRecord>>of(
                record -> Cancellation.cancel(record.cancelState()), ThreadRecord::unwind)) {
            whenRemembered(record -> {
                assertThat(record.needsCheckpoint()).isFalse();
                stop.accept(record);
                PlainThreads.add(Thread.currentThread());
                assertThatThrownBy(() -> record.checkpoint(() -> "a wait", true))
                        .hasMessageContaining("cancelled");
                assertNeverPlain();
            });
        }
    }

    @Test
    void aThreadThatIsPushedOutDoesNotComeBackAtOnce() throws Exception {
        whenRemembered(record -> {
            PlainThreads.remove(Thread.currentThread());
            int calls = 0;
            for (; !PlainThreads.has(Thread.currentThread()); calls++) {
                ThreadRecord.isCallerPlain();
            }
            assertThat(calls).isEqualTo(16);
        });
    }

    @Test
    void noThreadIsTakenForAnother() throws Exception {
        whenRemembered(record -> {
            assertThat(Stream.generate(() -> Thread.ofVirtual().unstarted(() -> {}))
                            .limit(10_000)
                            .peek(PlainThreads::remove))
                    .noneMatch(PlainThreads::has);
            assertThat(PlainThreads.has(Thread.currentThread())).isTrue();
        });
    }

    private static void assertNeverPlain() {
        assertThat(Stream.generate(ThreadRecord::isCallerPlain).limit(100)).containsOnly(false);
    }

    private static void whenRemembered(Consumer<ThreadRecord> body) throws Exception {
        FutureTask<Void> test = new FutureTask<>(
                () -> {
                    assertThat(Stream.generate(ThreadRecord::isCallerPlain).limit(100))
                            .containsOnly(true);
                    assertThat(PlainThreads.has(Thread.currentThread())).isTrue();
                    body.accept(ThreadRecord.current());
                },
                null);
        Thread.startVirtualThread(test);
        test.get();
    }
}
