package dev.parley.handler.host;

import static dev.parley.handler.fixture.Loop.launch;
import static dev.parley.handler.fixture.Threads.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.parley.handler.Strand;
import dev.parley.handler.fixture.Cell;
import dev.parley.handler.fixture.Loop;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class CoroutineTest {
    private final List<Object> log = new ArrayList<>();
    private final Loop loop = new Loop();
    private final Cell cell = new Cell();

    @Test
    void runsOnAVirtualThreadOnlyWhileItsResumerWaits() {
        Coroutine coroutine = Host.create("worker", () -> {
            log.add(Coroutine.current());
            log.add(Thread.currentThread());
            Coroutine.pause();
            log.add("second");
        });
        assertThat(log).isEmpty();
        coroutine.resume();
        assertThat(log).containsExactly(coroutine, coroutine.thread());
        assertThat(coroutine.done()).isFalse();
        coroutine.resume();
        assertThat(log).endsWith("second");
        assertThat(coroutine.done()).isTrue();
        assertThat(coroutine.thread().isVirtual()).isTrue();
        assertThat(coroutine).hasToString("coroutine 'worker'");
        assertThat(launch(() -> {}).thread().getName()).matches("coroutine-\\d+");
    }

    @Test
    void resumeRethrowsWhatTheBodyThrew() {
        for (Exception thrown : List.of(new IllegalArgumentException(), new CancellationException())) {
            assertThatThrownBy(() -> launch(() -> {
                        throw thrown;
                    }))
                    .isSameAs(thrown);
        }
        Error error = new Error();
        assertThatThrownBy(() -> launch(() -> {
                    throw error;
                }))
                .isSameAs(error);
        assertThatThrownBy(() -> launch(() -> {
                    throw new IOException("checked");
                }))
                .isInstanceOf(CompletionException.class)
                .hasCauseInstanceOf(IOException.class);
    }

    @Test
    void resumeIsUninterruptibleAndKeepsTheFlag() {
        Thread resumer = Thread.currentThread();
        resumer.interrupt();
        launch(() -> {
            until(() -> !resumer.isInterrupted());
            log.add(Thread.currentThread().isInterrupted());
        });
        assertThat(Thread.interrupted()).isTrue();
        assertThat(log).containsExactly(false);
    }

    @Test
    void interruptingAPausedOneSettlesItsWaitAndWakesTheHostButDoesNotRunIt() throws Exception {
        try (Installed installed = Host.install(loop)) {
            Coroutine coroutine =
                    launch(() -> log.addAll(List.of(catchThrowable(cell::read).getClass(), Thread.interrupted())));
            coroutine.thread().interrupt();
            assertThat(loop.woken.take()).isSameAs(coroutine);
            assertThat(cell.write("late")).isFalse();
            assertThat(log).isEmpty();
            coroutine.resume();
        }
        assertThat(log).containsExactly(InterruptedException.class, false);
    }

    @Test
    void aStrandsInterruptHasSettledTheWaitWhenItReturns() {
        try (Installed installed = Host.install(loop)) {
            for (int i = 0; i < 2_000; i++) {
                AtomicReference<Strand> strand = new AtomicReference<>();
                launch(() -> {
                    strand.set(Strand.current());
                    log.add(catchThrowable(new Cell()::read).getClass());
                });
                strand.get().interrupt();
                assertThat(loop.parks.getLast().ready()).isTrue();
                assertThat(loop.woken).hasSize(1);
                loop.runWoken();
            }
        }
        assertThat(log).containsOnly(InterruptedException.class);
    }

    @Test
    void anInterruptDuringAPlainPauseStaysSet() {
        Coroutine coroutine = launch(() -> {
            Coroutine.pause();
            log.add(Thread.interrupted());
        });
        coroutine.thread().interrupt();
        coroutine.resume();
        assertThat(log).containsExactly(true);
    }

    @Test
    void closeUnwindsAParkedOne() {
        try (Installed installed = Host.install(loop)) {
            Coroutine coroutine = launch(() -> {
                try {
                    cell.read();
                } finally {
                    log.add(catchThrowable(Coroutine::pause).getClass());
                    log.add(catchThrowable(Cell::readReady).getClass());
                    log.add(catchThrowable(() -> Coroutine.transferTo(Host.create(() -> {})))
                            .getClass());
                }
            });
            coroutine.close();
            coroutine.close();
            assertThat(coroutine.done()).isTrue();
            loop.woken.clear();
        }
        assertThat(log).hasSize(3).containsOnly(CancellationException.class);
        assertThat(cell.cancels).hasValue(1);
    }

    @Test
    void closeRethrowsAFailureOnTheWayOut() {
        Coroutine coroutine = launch(() -> {
            throw new IllegalArgumentException(catchThrowable(Coroutine::pause));
        });
        assertThatIllegalArgumentException()
                .isThrownBy(coroutine::close)
                .withCauseInstanceOf(CancellationException.class);
    }

    @Test
    void oneThatIsClosedBeforeItStartsNeverRuns() {
        Coroutine coroutine = Host.create(() -> log.add("ran"));
        coroutine.close();
        assertThat(coroutine.done()).isTrue();
        assertThatIllegalStateException().isThrownBy(coroutine::resume).withMessageContaining("it is done");
        assertThat(log).isEmpty();
    }

    @Test
    void aTransferReturnsToTheResumerFromTheEndOfTheChain() {
        Coroutine second = Host.create(() -> {
            log.add("second");
            Coroutine.pause();
            throw new IllegalArgumentException();
        });
        Coroutine first = launch(() -> {
            Coroutine.transferTo(second);
            log.add("first");
            Coroutine.transferTo(second);
        });
        assertThat(log).containsExactly("second");
        assertThatIllegalArgumentException().isThrownBy(first::resume);
        assertThat(log).containsExactly("second", "first");
        assertThat(List.of(first.done(), second.done())).containsExactly(false, true);
        first.close();
    }

    @Test
    void misuseIsRefusedByName() {
        assertThat(Coroutine.inside()).isFalse();
        assertThatIllegalStateException().isThrownBy(Coroutine::pause).withMessageContaining("is not a coroutine");
        launch(() -> {
            Coroutine self = Coroutine.current();
            assertThat(Coroutine.inside()).isTrue();
            assertThatIllegalStateException()
                    .isThrownBy(self::resume)
                    .withMessageMatching("Cannot resume .* it is running.*");
            assertThatIllegalStateException()
                    .isThrownBy(self::close)
                    .withMessageMatching("Cannot close .* it is running.*");
            assertThatIllegalStateException()
                    .isThrownBy(() -> Coroutine.transferTo(self))
                    .withMessageStartingWith("Cannot transferTo");
        });
    }
}
