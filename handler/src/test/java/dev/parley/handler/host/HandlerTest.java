package dev.parley.handler.host;

import static dev.parley.handler.fixture.Threads.asleepIn;
import static dev.parley.handler.fixture.Threads.reportedBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.handler.fixture.Cell;
import dev.parley.handler.fixture.Loop;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** What a handler is promised, and how little harm one that misbehaves can do. */
class HandlerTest {
    private final Cell cell = new Cell();
    private final RuntimeException failure = new RuntimeException("from the handler");

    private String readUnder(Handler handler) throws InterruptedException {
        try (Installed installed = Host.install(handler)) {
            return cell.read();
        }
    }

    private void assertNothingSubscribed() {
        assertThat(cell.cancels).hasValue(1);
        assertThat(cell.write("late")).isFalse();
    }

    @Test
    void eachWakeUpFiresOnceAndALateOneBeforeOnResumeReturns() throws Exception {
        List<String> log = new ArrayList<>();
        assertThat(readUnder((waiting, cleanup) -> {
                    waiting.onResume(() -> log.add("first " + waiting.ready()));
                    waiting.onResume(() -> log.add("second"));
                    log.add("registered");
                    cell.write("v");
                    waiting.onResume(() -> log.add("late"));
                    log.add("returned");
                    cleanup.run();
                }))
                .isEqualTo("v");
        assertThat(log).containsExactly("registered", "first true", "second", "late", "returned");
        assertThat(cell.cancels).hasValue(0);
    }

    @Test
    void aWakeUpThatThrowsStopsNeitherTheOthersNorTheResumer() throws Exception {
        AtomicBoolean second = new AtomicBoolean();
        Handler handler = (waiting, cleanup) -> {
            waiting.onResume(() -> {
                throw failure;
            });
            waiting.onResume(() -> second.set(true));
            assertThat(cell.write("v")).isTrue();
        };
        assertThat(reportedBy(() -> assertThat(readUnder(handler)).isEqualTo("v")))
                .containsExactly(failure);
        assertThat(second).isTrue();
    }

    @Test
    void cleanupCancelsOnceAndWakes() {
        AtomicInteger wakes = new AtomicInteger();
        assertThatThrownBy(() -> readUnder((waiting, cleanup) -> {
                    waiting.onResume(wakes::incrementAndGet);
                    cleanup.run();
                    cleanup.run();
                }))
                .isInstanceOf(CancellationException.class)
                .hasMessageStartingWith("read was cancelled");
        assertThat(wakes).hasValue(1);
        assertNothingSubscribed();
    }

    @Test
    void aParkThatThrowsLeavesNothingSubscribed() {
        assertThatIllegalStateException()
                .isThrownBy(() -> readUnder((waiting, cleanup) -> {
                    throw failure;
                }))
                .withMessageStartingWith("read failed because its handler threw")
                .withCause(failure);
        assertNothingSubscribed();
    }

    @Test
    void aParkThatReturnsUnsettledLeavesNothingSubscribed() {
        assertThatIllegalStateException()
                .isThrownBy(() -> readUnder((waiting, cleanup) -> {}))
                .withMessageStartingWith("read failed because its handler returned from park too soon");
        assertNothingSubscribed();
    }

    @Test
    void aCanParkThatThrowsLeavesNothingSubscribed() {
        assertThatIllegalStateException()
                .isThrownBy(() -> readUnder(new Loop() {
                    @Override
                    public boolean canPark() {
                        throw failure;
                    }
                }))
                .withCause(failure);
        assertNothingSubscribed();
    }

    @Test
    void aNullWakeUpIsRefused() {
        assertThatThrownBy(() -> readUnder((waiting, cleanup) -> waiting.onResume(null)))
                .hasRootCauseMessage("onResume: the wake-up must not be null");
        assertNothingSubscribed();
    }

    @Test
    void aValueBeatsTheHandlersFailureWhichIsReported() throws Exception {
        Handler handler = (waiting, cleanup) -> {
            cell.write("v");
            throw failure;
        };
        assertThat(reportedBy(() -> assertThat(readUnder(handler)).isEqualTo("v")))
                .containsExactly(failure);
    }

    @Test
    void aValueBeatsACancellationWhichIsNoFailure() throws Exception {
        Handler handler = (waiting, cleanup) -> {
            cell.write("v");
            throw new CancellationException();
        };
        assertThat(reportedBy(() -> assertThat(readUnder(handler)).isEqualTo("v")))
                .isEmpty();
    }

    @Test
    void aValueOnItsWayIsWaitedForThoughTheHandlerGaveUpAndItStillWakesTheHandler() throws Exception {
        cell.tooLateToCancel = true;
        CompletableFuture<Object> result = new CompletableFuture<>();
        AtomicInteger wakes = new AtomicInteger();
        asleepIn(false, result, () -> readUnder((waiting, cleanup) -> waiting.onResume(wakes::incrementAndGet)));
        assertThat(cell.write("v")).isTrue();
        assertThat(result.get()).isEqualTo("v");
        assertThat(cell.cancels).hasValue(1);
        assertThat(wakes).hasValue(1);
    }

    @Test
    void aParkThatIsInterruptedInterruptsTheWait() {
        assertThatThrownBy(() -> readUnder((waiting, cleanup) -> {
                    throw new InterruptedException();
                }))
                .isInstanceOf(InterruptedException.class)
                .hasMessage("read was interrupted");
        assertThat(Thread.interrupted()).isFalse();
        assertNothingSubscribed();
    }

    @Test
    void anInterruptThatIsTooLateParksAgainAndStaysSet() throws Exception {
        cell.tooLateToCancel = true;
        List<Boolean> flags = new ArrayList<>();
        String value = readUnder((waiting, cleanup) -> {
            flags.add(Thread.currentThread().isInterrupted());
            if (flags.size() == 1) {
                throw new InterruptedException();
            }
            cell.write("v");
        });
        assertThat(Thread.interrupted()).isTrue();
        assertThat(value).isEqualTo("v");
        assertThat(flags).containsExactly(false, false);
    }
}
