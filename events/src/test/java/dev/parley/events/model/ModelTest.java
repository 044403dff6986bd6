package dev.parley.events.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.fixture.Hosts;
import dev.parley.events.model.Program.Kind;
import dev.parley.events.model.Program.Node;
import dev.parley.events.model.Program.Result;
import dev.parley.handler.host.TestHost;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

/** Random programs of nested choices, sets, guards, nacks, timeouts, closes and cancellations. */
class ModelTest {
    @Provide
    Arbitrary<Program> programs() {
        return Program.any();
    }

    @Property(seed = "1", tries = 1_000, edgeCases = EdgeCasesMode.NONE)
    void everyRunOnTheTestHostIsOneThatTheRulesAllow(@ForAll("programs") Program program, @ForAll long seed) {
        Run run = new Run();
        TestHost.run(seed, () -> run.perform(program));
        assertThat(Model.allows(program, run.results, run.leftOver))
                .as("the rules allow %s, leaving %s", run.results, run.leftOver)
                .isTrue();
    }

    @Property(seed = "1", tries = 200, edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
    @net.jqwik.api.Tag("slow")
    void onRealThreadsEveryValueIsDeliveredOnceOrStillHeld(@ForAll("programs") Program program) throws Exception {
        Run run = new Run();
        Hosts.VIRTUAL_THREAD.run(() -> run.perform(program));
        for (int channel = 0; channel < run.sent.size(); channel++) {
            assertThat(run.leftOver.get(channel))
                    .hasSizeLessThanOrEqualTo(program.capacities().get(channel));
            assertThat(Stream.concat(run.received.get(channel).stream(), run.leftOver.get(channel).stream()))
                    .containsExactlyInAnyOrderElementsOf(run.sent.get(channel));
        }
    }

    @Example
    void theModelRefusesWhatTheRulesForbid() {
        Node receiveFirst =
                new Node(Kind.PRIORITIZE, 0, List.of(Node.leaf(Kind.RECEIVE, 0), Node.leaf(Kind.TIMEOUT, 20)));
        Program program = new Program(
                List.of(1),
                List.of(
                        List.of(new Program.Sync(Node.leaf(Kind.SEND, 0), 0)),
                        List.of(new Program.Sync(receiveFirst, Program.FOREVER))));
        BiFunction<Result, List<String>, Boolean> allows = (receiver, left) -> Model.allows(
                program, List.of(List.of(new Result("0.0.", "done", 0)), List.of(receiver)), List.of(left));

        assertThat(allows.apply(new Result("1.0.0", "0.0.", 0), List.of())).isTrue();
        assertThat(allows.apply(new Result("1.0.0", "0.0.", 0), List.of("0.0.")))
                .as("delivered twice")
                .isFalse();
        assertThat(allows.apply(new Result("1.0.0", "0.0.", 10), List.of()))
                .as("late")
                .isFalse();
        assertThat(allows.apply(new Result("1.0.1", "done", 20), List.of()))
                .as("lost")
                .isFalse();
        assertThat(allows.apply(new Result("1.0.1", "done", 20), List.of("0.0.")))
                .as("overlooked")
                .isFalse();
    }
}
