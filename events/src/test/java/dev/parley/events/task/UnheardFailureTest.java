package dev.parley.events.task;

import static dev.parley.events.fixture.Throwing.raise;
import static dev.parley.events.fixture.Uncaught.reported;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.fixture.Forked;
import dev.parley.events.fixture.Uncaught;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A failure outside any scope is heard by a joiner or reported, and not both. */
@ExtendWith(Uncaught.class)
class UnheardFailureTest {
    private final RuntimeException failure = new IllegalArgumentException("failure");

    @Test
    void aJoinThatComesJustAfterTheFailureIsEnough() {
        for (int round = 0; round < 1_000; round++) {
            RuntimeException fresh = new IllegalStateException();
            assertThatThrownBy(Task.spawn("bad", () -> raise(fresh))::join).isSameAs(fresh);
        }
        assertThat(reported()).isEmpty();
    }

    @Test
    void soIsAWatcherOfAManager() throws Exception {
        Manager<Integer> manager =
                Manager.<Integer>of("bad", 0, state -> raise(failure)).inline();
        assertThat(manager.doneEvent().sync()).isEqualTo(new Outcome.Failed<>(failure));
        assertThat(reported()).isEmpty();
    }

    @Test
    void oneThatNobodyJoinsIsReportedUnaskedWithItsOwnThread() throws Exception {
        CompletableFuture<List<Object>> report = new CompletableFuture<>();
        Task.spawn("bad", () -> {
            Thread.currentThread()
                    .setUncaughtExceptionHandler(
                            (thread, thrown) -> report.complete(List.of(thread.getName(), thrown)));
            throw failure;
        });
        assertThat(report.get()).containsExactly("bad", failure);
    }

    @Test
    void itIsReportedEvenIfTheProgramEndsFirst() throws Exception {
        assertThat(Forked.run(Hasty.class, List.of()))
                .containsOnlyOnce("Exception in thread \"bad\"")
                .contains("nobody joined");
    }

    static final class Hasty {
        public static void main(String[] arguments) throws InterruptedException {
            CompletableFuture<Thread> thread = new CompletableFuture<>();
            Task.spawn("bad", () -> {
                thread.complete(Thread.currentThread());
                throw new IllegalStateException("nobody joined");
            });
            thread.join().join();
        }
    }
}
