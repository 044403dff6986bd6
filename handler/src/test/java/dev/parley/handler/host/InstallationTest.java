package dev.parley.handler.host;

import static dev.parley.handler.fixture.Cell.readReady;
import static dev.parley.handler.fixture.Loop.launch;
import static dev.parley.handler.fixture.Threads.asleepIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.parley.handler.Environment;
import dev.parley.handler.Suspension;
import dev.parley.handler.fixture.Cell;
import dev.parley.handler.fixture.Loop;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class InstallationTest {
    private final Loop loop = new Loop();
    private final Loop inner = new Loop();
    private final Cell cell = new Cell();
    private final List<Object> log = new ArrayList<>();

    @AfterEach
    void nothingIsLeftInstalled() {
        assertThat(Suspension.handled()).isFalse();
    }

    @Test
    void installationsNestAndClosingRestoresTheOuter() {
        try (Installed outside = Host.install(loop)) {
            assertThat(outside.handler()).isSameAs(loop);
            assertThat(Suspension.handled()).isTrue();
            try (Installed inside = Host.install(inner)) {
                launch(() -> new Cell().read());
                assertThat(loop.parks).isEmpty();
            }
            launch(cell::read);
        }
        assertThat(inner.parks).hasSize(1);
        assertThat(loop.parks).hasSize(1);
    }

    @Test
    void aCoroutineStepsOverAnInstallationThatHasEnded() {
        try (Installed outside = Host.install(loop)) {
            Coroutine survivor;
            try (Installed inside = Host.install(inner)) {
                survivor = Host.create(() -> log.add(cell.read()));
            }
            survivor.resume();
            cell.write("v");
            loop.runWoken();
        }
        assertThat(log).containsExactly("v");
        assertThat(inner.parks).isEmpty();
    }

    @Test
    void anInstallationInACoroutineIsItsOwn() {
        Coroutine coroutine = launch(() -> {
            try (Installed installed = Host.install(loop)) {
                Coroutine.pause();
                log.add(Suspension.handled());
            }
        });
        log.add(Suspension.handled());
        coroutine.resume();
        assertThat(log).containsExactly(false, true);
    }

    @Test
    void closingOutOfOrderIsRefusedAndChangesNothing() {
        try (Installed outside = Host.install(loop);
                Installed inside = Host.install(inner)) {
            assertThatIllegalStateException().isThrownBy(outside::close).withMessageContaining("innermost first");
            assertThat(loop.shutdowns).isZero();
        }
        assertThat(loop.shutdowns).isOne();
    }

    @Test
    void closingAgainDoesNothingEvenInsideALaterInstallation() {
        Installed first = Host.install(loop);
        first.close();
        try (Installed later = Host.install(inner)) {
            first.close();
            assertThat(Suspension.handled()).isTrue();
        }
        assertThat(loop.shutdowns).isOne();
    }

    @Test
    void closingCancelsItsParksInOrderAndTheirCoroutinesLaterWaits() {
        try (Installed installed = Host.install(loop)) {
            launch(() -> {
                log.add(catchThrowable(cell::read).getClass());
                log.add(catchThrowable(Cell::readReady).getClass());
                log.add(Suspension.canSuspend());
            });
            launch(() -> log.add(catchThrowable(new Cell()::read).getMessage()));
        }
        assertThat(log)
                .containsExactly(
                        CancellationException.class,
                        CancellationException.class,
                        false,
                        "read was cancelled by its host, which is closing or gave it up");
        assertThat(cell.cancels).hasValue(1);
        assertThat(cell.write("late")).isFalse();
    }

    @Test
    void closingSparesTheParksOfAnotherInstallationOfTheSameHandler() {
        try (Installed outside = Host.install(loop)) {
            launch(() -> log.add(cell.read()));
            Host.install(loop).close();
            assertThat(cell.write("v")).isTrue();
            loop.runWoken();
        }
        assertThat(log).containsExactly("v");
    }

    @Test
    void aValueThatCameBeforeTheCloseIsDelivered() {
        try (Installed installed = Host.install(loop)) {
            launch(() -> log.add(cell.read()));
            cell.write("v");
        }
        assertThat(log).containsExactly("v");
    }

    @Test
    void closingSparesACoroutineWhoseParkIsOver() {
        Coroutine coroutine;
        try (Installed installed = Host.install(loop)) {
            coroutine = launch(() -> {
                cell.read();
                Coroutine.pause();
                log.add(readReady());
            });
            cell.write("v");
            loop.runWoken();
        }
        coroutine.resume();
        assertThat(log).containsExactly("ready");
    }

    @Test
    void theOuterHandlerIsBackBeforeShutdownAndAnInterruptDoesNotStopIt() {
        Installed installed = Host.install(new Loop() {
            @Override
            public void shutdown() {
                log.add(Suspension.handled());
            }
        });
        Thread.currentThread().interrupt();
        installed.close();
        assertThat(Thread.interrupted()).isTrue();
        assertThat(log).containsExactly(false);
    }

    @Test
    void closingTriesEveryStepNamesWhatIsLeftAndMayBeCalledAgain() {
        RuntimeException failure = new RuntimeException("shutdown");
        Installed installed = Host.install(new Loop() {
            @Override
            public void shutdown() {
                switch (log.size()) {
                    case 0 -> throw failure;
                    case 1 -> {}
                    default -> super.shutdown();
                }
            }
        });
        Coroutine stuck = launch(cell::read);
        stuck.thread().setName("reader");

        assertThatThrownBy(installed::close).isSameAs(failure);
        assertThat(failure.getSuppressed()).hasSize(1);
        assertThat(cell.cancels).hasValue(1);
        log.add("once");
        assertThatIllegalStateException()
                .isThrownBy(installed::close)
                .withMessageContaining("[coroutine 'reader'] not unwound, in read.")
                .withMessage(failure.getSuppressed()[0].getMessage());
        log.add("twice");
        installed.close();
        assertThat(stuck.done()).isTrue();
    }

    @Test
    void closingFromAnotherThreadFreesAPlainThreadWhichMayWaitAgain() throws Exception {
        CompletableFuture<Installed> installed = new CompletableFuture<>();
        CompletableFuture<Object> result = new CompletableFuture<>();
        asleepIn(false, result, () -> {
            installed.complete(Host.install((waiting, cleanup) -> {
                CountDownLatch woken = new CountDownLatch(1);
                waiting.onResume(woken::countDown);
                woken.await();
            }));
            return List.of(catchThrowable(cell::read).getClass(), readReady(), Suspension.handled());
        });
        installed.get().close();
        assertThat(result.get()).isEqualTo(List.of(CancellationException.class, "ready", false));
    }

    @Test
    void aParkThatArrivesAsTheInstallationEndsIsCancelled() {
        AtomicReference<Installed> installed = new AtomicReference<>();
        installed.set(Host.install(new Loop() {
            @Override
            public boolean canPark() {
                installed.get().close();
                return true;
            }
        }));
        assertThatThrownBy(cell::read).isInstanceOf(CancellationException.class);
        assertThat(cell.cancels).hasValue(1);
    }

    @Test
    void aHandlerWithNoEnvironmentGetsThatOfTheOneItDisplaced() {
        Environment bottom = Suspension.environment();
        Environment own = (Environment) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Environment.class}, (proxy, method, arguments) -> null);
        try (Installed outside = Host.install(supplying(own));
                Installed inside = Host.install(inner)) {
            launch(() -> assertThat(Suspension.environment() == own).isTrue());
        }
        assertThat(log).containsExactly(bottom);
        assertThat(Suspension.environment()).isSameAs(bottom);
    }

    @Test
    void aNullEnvironmentIsRefusedWithNothingInstalled() {
        assertThatNullPointerException()
                .isThrownBy(() -> Host.install(supplying(null)))
                .withMessageContaining("environment");
    }

    private Handler supplying(Environment environment) {
        return new Loop() {
            @Override
            public Environment environment(Environment displaced) {
                log.add(displaced);
                return environment;
            }
        };
    }
}
