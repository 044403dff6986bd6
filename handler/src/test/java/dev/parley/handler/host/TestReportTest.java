package dev.parley.handler.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.handler.Suspension;
import dev.parley.handler.internal.simulation.TestReport;
import dev.parley.handler.internal.wait.Failures;
import dev.parley.handler.internal.wait.ThreadRecord;
import dev.parley.handler.internal.wait.Wait;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a failed run on the test host says. */
class TestReportTest {
    /** A bare suspension may be a wait on the outside, for which the host would hold its clock back. */
    private static final TestHost.Options IMPATIENT = TestHost.options().grace(Duration.ofMillis(1));

    private final RuntimeException failure = new IllegalStateException("planted");

    @ParameterizedTest
    @ValueSource(ints = {100, 103})
    void aDeadlockShowsAHundredTasksAndCountsTheRest(int tasks) {
        assertThatThrownBy(() -> TestHost.run(1, () -> {
                    for (int i = 1; i < tasks; i++) {
                        Suspension.environment().start("stuck", TestReportTest::waitForEver);
                    }
                    waitForEver();
                }))
                .hasMessageContaining("\nTasks:")
                .hasMessageNotContaining("Before that")
                .satisfies(report -> assertThat(report.getMessage().lines().filter(line -> line.startsWith("  ...")))
                        .containsExactly(tasks == 100 ? new String[0] : new String[] {"  ... and 3 more"}));
    }

    @Test
    void aDeadlockNamesAFailureThatCameBeforeIt() {
        assertThatThrownBy(() -> TestHost.run(1, () -> {
                    Failures.report(failure);
                    waitForEver();
                }))
                .hasMessageContaining("Before that, a failure reached nobody: " + failure)
                .hasCause(failure);
    }

    @Test
    void theFirstVerdictStandsAndEmptySectionsAreLeftOut() {
        TestReport report = new TestReport(1);
        RuntimeException later = new IllegalStateException("later");
        report.fail(TestFailure.Kind.FAILED, "first", failure);
        report.fail(TestFailure.Kind.DEADLOCK, "second", null);
        report.fail(TestFailure.Kind.FAILED, "third", later);
        assertThatThrownBy(report::result)
                .hasMessageStartingWith("first")
                .hasMessageNotContainingAny("Tasks:", "Last steps:", "Before that")
                .hasSuppressedException(later);
    }

    @Test
    void aSourceOrATimerThatThrowsFailsTheRun() {
        assertThatThrownBy(() -> TestHost.run(1, () -> {
                    Suspension.source("broken", 0, () -> {
                        throw failure;
                    });
                    waitForEver();
                }))
                .hasMessageStartingWith("A source threw")
                .hasCause(failure);
        assertThatThrownBy(() -> TestHost.run(1, () -> {
                    Suspension.environment().schedule(1, () -> {
                        throw failure;
                    });
                    waitForEver();
                }))
                .hasCause(failure);
    }

    @Test
    void anInterruptedTestGivesUpItsRunAndKeepsItsFlag() {
        Thread tester = Thread.currentThread();
        assertThatThrownBy(() -> TestHost.run(1, () -> {
                    tester.interrupt();
                    // Keeps control, so that the run cannot end before the test gives it up.
                    new CountDownLatch(1).await();
                }))
                .hasMessageStartingWith("The test was interrupted");
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void everyRunIsMadeAndItsTimersCountAsSteps() {
        AtomicInteger runs = new AtomicInteger();
        TestHost.explore(3, runs::incrementAndGet);
        assertThat(runs).hasValue(3);
        assertThat(stepsToWaitOutTimers(0, 10) - stepsToWaitOutTimers(0, 1)).isEqualTo(9);
        assertThat(stepsToWaitOutTimers(5, 10) - stepsToWaitOutTimers(5, 1)).isEqualTo(9);
    }

    private static long stepsToWaitOutTimers(long delay, int timers) {
        return IMPATIENT
                .run(
                        1,
                        () -> Suspension.<Boolean>suspend("timers", (resume, context) -> {
                            for (int i = 1; i < timers; i++) {
                                Suspension.environment().schedule(delay, () -> {});
                            }
                            return Suspension.environment().schedule(delay, () -> resume.resume(true));
                        }))
                .stepCount();
    }

    private static void waitForEver() {
        try {
            ThreadRecord.current().await(new Wait(), true, Wait.FOREVER);
        } catch (InterruptedException unwound) {
            Thread.currentThread().interrupt();
        }
    }
}
