package dev.parley.events;

import static dev.parley.events.Unit.UNIT;
import static dev.parley.events.fixture.Running.together;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.task.Manager;
import dev.parley.events.task.Outcome;
import dev.parley.events.task.Task;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plain writes, on real threads, that only the toolkit orders. */
class VisibilityTest {
    private static final int ROUNDS = 1_000;

    private int plain;

    @Test
    void aTaskSeesWhatItsSpawnerWroteAndItsJoinerWhatItWrote() throws Exception {
        for (int round = 1; round <= ROUNDS; round++) {
            plain++;
            Task.run("adder", () -> plain++).join();
            assertThat(plain).isEqualTo(2 * round);
        }
    }

    @Test
    void theReceiverFromABufferSeesWhatTheSenderWrote() throws Exception {
        Channel<Unit> baton = Channel.buffered(1);
        baton.send(UNIT);
        together(4, self -> {
            for (int i = 0; i < ROUNDS; i++) {
                baton.receive();
                plain++;
                baton.send(UNIT);
            }
            return UNIT;
        });
        assertThat(plain).isEqualTo(4 * ROUNDS);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachTurnOfAManagerSeesWhatTheLastOneWrote(boolean inline) throws Exception {
        Channel<Unit> requests = Channel.unbounded();
        Manager.Builder<Integer> counter = Manager.of(
                        "counter",
                        0,
                        turns -> requests.receiveEvent().wrap(request -> {
                            plain++;
                            return turns + 1;
                        }))
                .until(turns -> turns == 4 * ROUNDS);
        try (Manager<Integer> manager = inline ? counter.inline() : counter.start()) {
            together(4, self -> {
                for (int i = 0; i < ROUNDS; i++) {
                    requests.send(UNIT);
                }
                return UNIT;
            });
            assertThat(manager.doneEvent().sync()).isEqualTo(new Outcome.Success<>(4 * ROUNDS));
        }
        assertThat(plain).isEqualTo(4 * ROUNDS);
    }
}
