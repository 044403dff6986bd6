package dev.parley.limit;

import static dev.parley.limit.OverLimit.KILL_OLD;
import static dev.parley.limit.Scenes.eventually;
import static dev.parley.limit.Scenes.limit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.Event;
import dev.parley.events.task.Task;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the Flight Recorder is told. */
class RecordingTest {
    @OnBoth
    void refusalsEvictionsReclaimsAndLongWaitsCarryTheLimitersName(Placement placement, @TempDir Path folder)
            throws Exception {
        Path file = folder.resolve("limiter.jfr");
        try (Recording recording = new Recording();
                Limiter limiter = placement.build(
                        limit(1, KILL_OLD).protectFor(Duration.ofMillis(200)).name("search"))) {
            recording.start();
            Permit victim = limiter.acquire();
            assertThat(limiter.tryAcquire()).isEmpty();
            CompletableFuture<Permit> newcomer = limiter.acquireEvent().syncAsync();
            eventually("the holder is evicted", Thread.currentThread()::isInterrupted);
            victim.detach(Event.timeout(Duration.ofMillis(30)));
            newcomer.get().close();
            recording.dump(file);
        }
        List<RecordedEvent> events = RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.getEventType().getName().startsWith("dev.parley.limit."))
                // The recorder also hears of other tests' limiters, which may still be winding down.
                .filter(event -> "search".equals(event.getString("limiter")))
                .toList();
        assertThat(named("Refusal", events))
                .map(event -> event.getString("reason"))
                .containsExactly("FULL");
        assertThat(named("Eviction", events))
                .map(event -> event.getThread("holder").getJavaThreadId())
                .containsExactly(Thread.currentThread().threadId());
        assertThat(named("Reclaim", events))
                .map(event -> event.getBoolean("leaked"))
                .containsExactly(false);
        assertThat(named("LongWait", events)).isNotEmpty().allSatisfy(wait -> {
            assertThat(wait.getBoolean("admitted")).isTrue();
            assertThat(wait.getDuration()).isGreaterThanOrEqualTo(Duration.ofMillis(20));
        });
    }

    @Test
    void aLongWaitThatGivesUpIsRecordedToo(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("limiter.jfr");
        try (Recording recording = new Recording();
                Limiter limiter = Limiter.builder(0).name("shut").build()) {
            recording.start();
            assertThat(limiter.acquireEvent().sync(Duration.ofMillis(100))).isEmpty();
            recording.dump(file);
        }
        assertThat(named("LongWait", RecordingFile.readAllEvents(file)))
                .filteredOn(event -> "shut".equals(event.getString("limiter")))
                .map(event -> event.getBoolean("admitted"))
                .containsExactly(false);
    }

    @Test
    void holdsAndChangesOfTheLimitAreRecorded(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("limiter.jfr");
        try (Recording recording = new Recording();
                Limiter limiter = Limiter.builder(1).name("moving").build()) {
            recording.enable("dev.parley.limit.LongHold").withThreshold(Duration.ofMillis(10));
            recording.start();
            limiter.call(() -> Task.sleep(Duration.ofMillis(20)));
            limiter.resize(5);
            limiter.resize(5);
            recording.dump(file);
        }
        List<RecordedEvent> events = RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.hasField("limiter") && "moving".equals(event.getString("limiter")))
                .toList();
        assertThat(named("LongHold", events)).hasSize(1);
        assertThat(named("LimitChange", events))
                .map(event -> List.of(event.getInt("from"), event.getInt("to")))
                .containsExactly(List.of(1, 5));
    }

    private static Stream<RecordedEvent> named(String name, List<RecordedEvent> events) {
        return events.stream().filter(event -> event.getEventType().getName().endsWith(name));
    }
}
