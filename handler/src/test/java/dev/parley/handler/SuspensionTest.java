package dev.parley.handler;

import static dev.parley.handler.fixture.Cell.readReady;
import static dev.parley.handler.fixture.Loop.launch;
import static dev.parley.handler.fixture.Threads.asleepIn;
import static dev.parley.handler.fixture.Threads.reportedBy;
import static dev.parley.handler.fixture.Threads.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.parley.handler.fixture.Cell;
import dev.parley.handler.fixture.Loop;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SuspensionTest {
    private final Cell cell = new Cell();
    private final CompletableFuture<Object> result = new CompletableFuture<>();

    @Test
    void aReadyWaitNeverReachesTheHandler() throws Exception {
        AtomicInteger calls = new AtomicInteger();
        try (Installed installed = Host.install((waiting, cleanup) -> calls.incrementAndGet())) {
            assertThat(readReady()).isEqualTo("ready");
        }
        assertThat(calls).hasValue(0);
    }

    @Test
    void anyOtherWaitParksThroughTheHandler() throws Exception {
        List<Object> seen = new ArrayList<>();
        try (Installed installed = Host.install((waiting, cleanup) -> {
            seen.addAll(List.of(waiting.operation(), waiting.toString(), waiting.external(), waiting.ready()));
            seen.addAll(List.of(cell.write("v"), waiting.ready()));
        })) {
            assertThat(cell.read()).isEqualTo("v");
        }
        assertThat(seen).containsExactly("read", "read", true, false, true, true);
        assertThat(cell.cancels).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void withNoHandlerTheThreadSleepsUntilWoken(boolean virtual) throws Exception {
        Thread thread = asleepIn(virtual, result, cell::read);
        assertThat(thread.getState()).isEqualTo(Thread.State.WAITING);
        LockSupport.unpark(thread);
        assertThat(result).isNotDone();
        assertThat(cell.write(null)).isTrue();
        assertThat(result.get()).isNull();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptUnsubscribesAndALateValueStaysWithItsOwner(boolean virtual) throws Exception {
        asleepIn(virtual, result, () -> catchThrowable(cell::read) + ", flag " + Thread.interrupted())
                .interrupt();
        assertThat(result.get()).isEqualTo("java.lang.InterruptedException: read was interrupted, flag false");
        assertThat(cell.cancels).hasValue(1);
        assertThat(cell.write("v")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aResumeOnItsWayBeatsAnInterruptWhichStaysSet(boolean virtual) throws Exception {
        cell.tooLateToCancel = true;
        AtomicReference<Strand> strand = new AtomicReference<>();
        Thread thread = asleepIn(virtual, result, () -> {
            strand.set(Strand.current());
            return cell.read() + ", flag " + Thread.interrupted();
        });
        assertThat(strand.get().thread()).isSameAs(thread);
        assertThat(strand.get().isInterrupted()).isFalse();
        strand.get().interrupt();
        until(() -> !thread.isInterrupted());
        assertThat(strand.get().isInterrupted()).isTrue();
        assertThat(cell.write("v")).isTrue();
        assertThat(result.get()).isEqualTo("v, flag true");
        assertThat(cell.cancels).hasValue(1);
        assertThat(strand.get().isInterrupted()).isFalse();
    }

    @Test
    void anInterruptedThreadThrowsBeforeItSubscribes() {
        Thread.currentThread().interrupt();
        assertThatThrownBy(cell::read).isInstanceOf(InterruptedException.class).hasMessage("read was interrupted");
        assertThat(Thread.interrupted()).isFalse();
        assertThat(cell.subscribed()).isFalse();
    }

    @Test
    void aSecondResumeThrows() throws Exception {
        asleepIn(true, result, cell::read);
        cell.write("first");
        assertThatIllegalStateException()
                .isThrownBy(() -> cell.write("second"))
                .withMessageContaining("read was resumed twice");
        assertThat(result.get()).isEqualTo("first");
    }

    @Test
    void whereParkingIsRefusedOnlyAReadyWaitSucceeds() throws Exception {
        Loop loop = new Loop();
        assertThat(Suspension.canSuspend()).isTrue();
        try (Installed installed = Host.install(loop)) {
            assertThat(Suspension.canSuspend()).isFalse();
            launch(() -> assertThat(Suspension.canSuspend()).isTrue());
            assertThat(readReady()).isEqualTo("ready");
            assertThatThrownBy(cell::read)
                    .isInstanceOf(CannotSuspendException.class)
                    .hasMessageStartingWith("read cannot wait here: the installed handler cannot park");
        }
        assertThat(loop.parks).isEmpty();
        assertThat(cell.cancels).hasValue(1);
        assertThat(cell.write("v")).isFalse();
    }

    @Test
    void anEventLoopsRefusalGivesItsReasonAndTheRemedy() {
        try (Installed installed = Host.forbidParking("this is the I/O loop")) {
            assertThat(Suspension.threadless()).isFalse();
            assertThatThrownBy(cell::read)
                    .isInstanceOf(CannotSuspendException.class)
                    .hasMessageContainingAll("read", "this is the I/O loop", "syncAsync");
        }
    }

    @Test
    void aSubscriberThatThrowsEndsTheWait() {
        RuntimeException failure = new RuntimeException("subscriber");
        assertThatThrownBy(() -> Suspension.<String>suspend("read", (resume, context) -> {
                    cell.subscribe(resume, context);
                    throw failure;
                }))
                .isSameAs(failure);
        assertThat(cell.write("v")).isFalse();
    }

    @Test
    void aSubscriberThatResumesAndThenThrowsLosesNeither() throws Exception {
        RuntimeException failure = new RuntimeException("subscriber");
        Subscriber<String> subscriber = (resume, context) -> {
            resume.resume("v");
            throw failure;
        };
        assertThat(reportedBy(
                        () -> assertThat(Suspension.suspend("read", subscriber)).isEqualTo("v")))
                .containsExactly(failure);
    }

    @Test
    void aCancelThatThrowsIsReportedAndTheWaitEnds() throws Exception {
        RuntimeException failure = new RuntimeException("cancel");
        Subscriber<String> subscriber = (resume, context) -> () -> {
            throw failure;
        };
        try (Installed installed = Host.forbidParking("no")) {
            assertThat(reportedBy(() -> assertThatThrownBy(() -> Suspension.suspend("read", subscriber))
                            .isInstanceOf(CannotSuspendException.class)))
                    .containsExactly(failure);
        }
    }

    @Test
    void nullsAreRefusedByName() {
        Map<String, ThrowingCallable> calls = new HashMap<>();
        calls.put("suspend: the operation", () -> Suspension.suspend(null, cell));
        calls.put("suspend: the subscriber", () -> Suspension.suspend("read", null));
        calls.put("read: the returned Cancel", () -> Suspension.suspend("read", (resume, context) -> null));
        calls.put("source: the name", () -> Suspension.source(null, 0, () -> 0));
        calls.put("source: the poll", () -> Suspension.source("s", 0, null));
        calls.put("install: the handler", () -> Host.install(null));
        calls.put("forbidParking: the reason", () -> Host.forbidParking(null));
        calls.put("create: the body", () -> Host.create(null));
        calls.put("create: the name", () -> Host.create(null, () -> {}));
        calls.forEach((what, call) ->
                assertThatNullPointerException().isThrownBy(call).withMessage(what + " must not be null"));
        assertThatNullPointerException()
                .isThrownBy(() -> Host.create("c", null))
                .withMessageStartingWith("create: the body");
        assertThat(Suspension.handled()).isFalse();
    }
}
