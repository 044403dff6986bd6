package dev.parley.examples.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.parley.events.Channel;
import dev.parley.events.task.Task;
import dev.parley.handler.CannotSuspendException;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import io.vavr.control.Option;
import java.awt.EventQueue;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import javax.swing.JLabel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The build runs this headless. */
class SwingHandlerTest {
    private final Channel<String> replies = Channel.rendezvous("replies");

    @Test
    void theEventThreadGoesOnDispatchingDuringASync() throws Exception {
        JLabel status = later(() -> new JLabel("loading")).get();
        Future<String> listener = later(() -> {
            try (Installed installed = Host.install(new SwingHandler())) {
                status.setText(replies.receive());
            }
            return status.getText();
        });
        assertThat(later(status::getText).get()).isEqualTo("loading");
        replies.send("done");
        assertThat(listener.get()).isEqualTo("done");
    }

    @Test
    void aNestedWaitIsRefusedAndTheOuterOneGoesOn() throws Exception {
        Channel<String> other = Channel.buffered(1, "other");
        Future<String> outer = handled(replies::receive);
        assertThat(handled(() -> catchThrowable(other::receive)).get())
                .isInstanceOf(CannotSuspendException.class)
                .hasMessageContaining("receive(other)");
        other.send("ready");
        assertThat(handled(other::receive).get()).isEqualTo("ready");
        replies.send("outer");
        assertThat(outer.get()).isEqualTo("outer");
    }

    @Test
    void aNestedListenerMaySettleTheOuterWait() throws Exception {
        Future<String> outer = handled(replies::receive);
        Future<Boolean> click = later(() -> replies.trySend("clicked"));
        assertThat(click.get()).isTrue();
        assertThat(outer.get()).isEqualTo("clicked");
    }

    @Test
    void timeoutsAndTasksWork() throws Exception {
        assertThat(handled(() -> replies.receiveEvent().sync(Duration.ofMillis(5)))
                        .get())
                .isEqualTo(Option.none());
        assertThat(handled(() -> Task.spawn("worker", EventQueue::isDispatchThread)
                                .join())
                        .get())
                .isFalse();
    }

    @Test
    void sourcesArePolled(@TempDir Path directory) throws Exception {
        Path file = directory.resolve("save");
        Future<Path> found = handled(() -> FileWait.untilExists(file));
        later(() -> Files.createFile(file)).get();
        assertThat(found.get()).isEqualTo(file);
    }

    private static <T> Future<T> handled(Callable<T> listener) {
        return later(() -> {
            try (Installed installed = Host.install(new SwingHandler())) {
                return listener.call();
            }
        });
    }

    private static <T> Future<T> later(Callable<T> listener) {
        FutureTask<T> task = new FutureTask<>(listener);
        EventQueue.invokeLater(task);
        return task;
    }
}
