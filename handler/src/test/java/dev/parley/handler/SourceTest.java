package dev.parley.handler;

import static dev.parley.handler.fixture.Loop.launch;
import static dev.parley.handler.fixture.Threads.asleepIn;
import static dev.parley.handler.fixture.Threads.reportedBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.handler.fixture.Cell;
import dev.parley.handler.fixture.Loop;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SourceTest {
    private final List<String> polled = new ArrayList<>();
    private final List<Source> sources = new ArrayList<>();

    @AfterEach
    void closeSources() {
        sources.forEach(Source::close);
    }

    private Source logging(String name, int order, int settles) {
        sources.add(Suspension.source(name, order, () -> {
            polled.add(name + settles);
            return settles;
        }));
        return sources.getLast();
    }

    @Test
    void pollRunsEachOnceByOrderThenNameAndSumsWhatTheySettled() {
        assertThat(Suspension.poll()).isZero();
        logging("a", 2, 1);
        logging("c", 1, 2);
        logging("b", 1, 4);
        logging("b", 1, 8);
        assertThat(Suspension.poll()).isEqualTo(15);
        assertThat(polled).containsExactly("b4", "b8", "c2", "a1");
    }

    @Test
    void aClosedSourceIsNotRunEvenLaterInTheSamePoll() {
        Source victim = logging("victim", 1, 1);
        sources.add(Suspension.source("closer", 0, () -> {
            victim.close();
            return 0;
        }));
        assertThat(Suspension.poll() + Suspension.poll()).isZero();
        assertThat(polled).isEmpty();
    }

    @Test
    void sourcesBelongToAThreadAndTheCoroutinesMadeUnderIt() throws Exception {
        logging("thread", 0, 1);
        launch(() -> launch(() -> {
            logging("coroutine", 1, 2);
            assertThat(Suspension.poll()).isEqualTo(3);
        }));
        assertThat(Suspension.poll()).isEqualTo(3);
        CompletableFuture<Object> elsewhere = new CompletableFuture<>();
        asleepIn(true, elsewhere, Suspension::poll);
        assertThat(elsewhere.get()).isEqualTo(0);
    }

    @Test
    void everySourceRunsThoughSomeThrow() {
        RuntimeException first = new RuntimeException("first");
        Error second = new Error("second");
        sources.add(Suspension.source("a", 0, () -> {
            throw first;
        }));
        sources.add(Suspension.source("b", 0, () -> {
            throw second;
        }));
        logging("c", 0, 1);
        assertThatThrownBy(Suspension::poll).isSameAs(first).hasSuppressedException(second);
        sources.getFirst().close();
        assertThatThrownBy(Suspension::poll).isSameAs(second);
        assertThat(polled).containsExactly("c1", "c1");
    }

    @Test
    void aPollFromInsideASourceDoesNotRecurse() {
        sources.add(Suspension.source("nested", 0, () -> 1 + Suspension.poll()));
        assertThat(Suspension.poll()).isEqualTo(1);
    }

    @Test
    void aBlockedThreadDrivesAWaitsSourceWhichEndsWithTheWait() throws Exception {
        AtomicInteger polls = new AtomicInteger();
        String value = Suspension.suspend("read", (resume, context) -> {
            // Were the back-off not capped, the last sleep alone would take years.
            context.source("pump", 0, () -> polls.incrementAndGet() == 50 && resume.resume("v") ? 1 : 0);
            return () -> true;
        });
        assertThat(value).isEqualTo("v");
        Suspension.poll();
        assertThat(polls).hasValue(50);
    }

    @Test
    void aWaitsSourceIsNotPolledOnceTheWaitIsSettledThoughTheWaiterHasNotRun() {
        try (Installed installed = Host.install(new Loop())) {
            launch(() -> polled.add(Suspension.suspend("read", (resume, context) -> {
                context.source("pump", 0, () -> resume.resume("v") ? 1 : 0);
                return () -> true;
            })));
            assertThat(List.of(Suspension.poll(), Suspension.poll())).containsExactly(1, 0);
        }
        assertThat(polled).containsExactly("v");
    }

    @Test
    void aResumeThatIsOnItsWayFromASourceArrivesEvenWhereParkingIsRefused() throws Exception {
        CompletableFuture<Object> result = new CompletableFuture<>();
        asleepIn(true, result, () -> {
            try (Installed installed = Host.forbidParking("no")) {
                return Suspension.suspend("read", (resume, context) -> {
                    context.source("completions", 0, () -> resume.resume("v") ? 1 : 0);
                    return () -> false;
                });
            }
        });
        assertThat(result.get()).isEqualTo("v");
    }

    @Test
    void aSourceThatThrowsEndsTheWaitOfTheThreadThatDrivesIt() {
        RuntimeException failure = new RuntimeException("source");
        sources.add(Suspension.source("broken", 0, () -> {
            throw failure;
        }));
        Cell cell = new Cell();
        assertThatThrownBy(cell::read).isSameAs(failure);
        assertThat(cell.cancels).hasValue(1);
    }

    @Test
    void aValueBeatsTheFailureOfTheSourceThatBroughtIt() throws Exception {
        RuntimeException failure = new RuntimeException("source");
        Cell cell = new Cell();
        sources.add(Suspension.source("broken", 0, () -> {
            cell.write("v");
            throw failure;
        }));
        assertThat(reportedBy(() -> assertThat(cell.read()).isEqualTo("v"))).containsExactly(failure);
    }

    @Test
    void aWaitsSourceEndsWithAWaitThatIsRefused() {
        try (Installed installed = Host.forbidParking("no")) {
            assertThatThrownBy(() -> Suspension.suspend("read", (resume, context) -> {
                        context.source("pump", 0, () -> 1);
                        return () -> true;
                    }))
                    .isInstanceOf(CannotSuspendException.class);
        }
        assertThat(Suspension.poll()).isZero();
    }

    @Test
    void aContextRegistersNothingAfterItsWaitOrFromAnotherThread() throws Exception {
        Subscriber.Context kept = Suspension.suspend("read", (resume, context) -> {
            resume.resume(context);
            return () -> false;
        });
        kept.source("late", 0, () -> 1);
        assertThatIllegalStateException()
                .isThrownBy(() -> launch(() -> kept.source("foreign", 0, () -> 1)))
                .withMessageContaining("in the waiting thread");
        assertThat(Suspension.poll()).isZero();
    }
}
