package dev.parley.events.contract;

import static dev.parley.events.Event.always;
import static dev.parley.events.Event.prioritize;
import static dev.parley.events.Event.select;
import static dev.parley.events.fixture.Conditions.assertCollected;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.Event;
import dev.parley.events.fixture.Hosts;
import dev.parley.events.fixture.Uncaught;
import dev.parley.events.task.Task;
import dev.parley.handler.CannotSuspendException;
import dev.parley.handler.Environment;
import dev.parley.handler.Strand;
import dev.parley.handler.Suspension;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds every kind of event to the one contract, under every host. */
@ExtendWith(Uncaught.class)
class EventContractTest {
    static Stream<Arguments> triggered() {
        return underEveryHost(Kinds.TRIGGERED.keySet());
    }

    static Stream<Arguments> clocked() {
        return underEveryHost(Kinds.CLOCKED.keySet());
    }

    private static Stream<Arguments> underEveryHost(Set<String> kinds) {
        return kinds.stream().flatMap(kind -> Stream.of(Hosts.values()).map(host -> Arguments.of(kind, host)));
    }

    @ParameterizedTest(name = "{0} on {1}")
    @MethodSource("triggered")
    void keepsTheContract(String kind, Hosts host) {
        for (Contract clause : Contract.values()) {
            try {
                host.run(() -> clause.check(Kinds.TRIGGERED.get(kind).call()));
            } catch (Exception | AssertionError broken) {
                throw new AssertionError(kind + " on " + host + " broke " + clause + ": " + broken, broken);
            }
        }
    }

    @ParameterizedTest(name = "{0} on {1}")
    @MethodSource("clocked")
    void keepsTheContractOnTheHostsClock(String kind, Hosts host) throws Exception {
        Function<Duration, Event<?>> after = Kinds.CLOCKED.get(kind);
        host.run(() -> {
            Environment clock = Suspension.environment();
            long start = clock.nanoTime();
            assertThat(select(
                            after.apply(ofHours(1)).as("late"),
                            after.apply(ofMillis(2)).as("soon")))
                    .isEqualTo("soon");
            assertThat(clock.nanoTime() - start).isGreaterThanOrEqualTo(2_000_000);

            Event<String> late = after.apply(ofHours(1)).as("late");
            assertThat(late.poll()).isEmpty();
            assertThat(late.sync(ofMillis(1))).isEmpty();
            Contract.Meanwhile interrupter = new Contract.Meanwhile(Strand.current()::interrupt);
            assertThatThrownBy(prioritize(late, interrupter)::sync).isInstanceOf(InterruptedException.class);
            interrupter.join();
            try (Installed installed = Host.forbidParking("an event loop")) {
                assertThatThrownBy(late::sync).isInstanceOf(CannotSuspendException.class);
            }
            CompletableFuture<String> future =
                    after.apply(ofMillis(1)).as("soon").syncAsync();
            Task.sleep(ofMillis(1));
            assertThat(Event.from(future).sync()).isEqualTo("soon");
        });
    }

    @ParameterizedTest
    @EnumSource
    void aSyncThatEndsLeavesNothingBehind(Hosts host) throws Exception {
        host.run(() -> {
            List<Subject> subjects = new ArrayList<>();
            List<WeakReference<?>> syncs = new ArrayList<>();
            for (Map.Entry<String, Callable<Subject>> kind : Kinds.TRIGGERED.entrySet()) {
                subjects.add(kind.getValue().call());
                loseInEveryWay(kind.getKey(), subjects.getLast().event(), syncs);
            }
            for (Map.Entry<String, Function<Duration, Event<?>>> kind : Kinds.CLOCKED.entrySet()) {
                loseInEveryWay(kind.getKey(), kind.getValue().apply(ofHours(1)), syncs);
            }
            assertCollected(syncs, subjects);
            subjects.forEach(subject -> subject.cleanUp().run());
        });
    }

    private static void loseInEveryWay(String kind, Event<?> event, List<WeakReference<?>> syncs) throws Exception {
        assertThat(marked(event, kind + ", polled", syncs).poll()).isEmpty();
        assertThat(prioritize(marked(event, kind + ", beaten", syncs), always(1))
                        .sync())
                .isEqualTo(1);
        assertThat(marked(event, kind + ", withdrawn", syncs).syncAsync().cancel(false))
                .isTrue();
        Contract.Meanwhile interrupter = new Contract.Meanwhile(Strand.current()::interrupt);
        assertThatThrownBy(() -> prioritize(marked(event, kind + ", interrupted", syncs), interrupter)
                        .sync(ofHours(1)))
                .isInstanceOf(InterruptedException.class);
        interrupter.join();
        try (Installed installed = Host.forbidParking("an event loop")) {
            assertThatThrownBy(marked(event, kind + ", refused", syncs)::sync)
                    .isInstanceOf(CannotSuspendException.class);
        }
    }

    /** The marker lives for as long as anything holds on to the sync. */
    private static Event<?> marked(Event<?> event, String how, List<WeakReference<?>> syncs) {
        StringBuilder marker = new StringBuilder(how);
        syncs.add(new WeakReference<>(marker));
        return event.as(marker);
    }
}
