package dev.parley.events;

import static dev.parley.events.fixture.Running.platform;
import static dev.parley.events.fixture.Throwing.raise;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.fixture.Forked;
import dev.parley.events.io.IoEvents;
import dev.parley.events.task.Manager;
import dev.parley.events.task.Reply;
import dev.parley.events.task.Task;
import java.nio.channels.Pipe;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A stack or a heap that is full for a moment leaves nothing stuck. */
class PassingErrorTest {
    @ParameterizedTest
    @ValueSource(strings = {"-Xint", "-Xmixed", "-Xbatch"})
    void aThreadAndItsPartnersSurviveAnOverflowAtAnyPoint(String compilers) throws Exception {
        assertThat(Forked.run(Overflows.class, List.of(compilers, "-XX:MaxJavaStackTraceDepth=8")))
                .endsWith("survived");
    }

    @Test
    void sharedThreadsAndManagersSurviveAFullHeap() throws Exception {
        assertThat(Forked.run(FullHeap.class, List.of("-Xmx24m", "-XX:+UseSerialGC")))
                .endsWith("survived");
    }

    @Test
    void anInlineManagerWhoseOwnStepOverflowsFailsItsCallers() throws Exception {
        Channel<Reply<Integer>> requests = Channel.rendezvous();
        Manager<Integer> manager = Manager.of(
                        "deep", 0, n -> requests.receiveEvent().wrap(reply -> bottomless(n)))
                .owning(requests)
                .inline();
        Event<Integer> ask = manager.ask(requests, reply -> reply);
        assertThatThrownBy(ask::sync)
                .isInstanceOf(ChannelClosedException.class)
                .hasCauseInstanceOf(StackOverflowError.class);
    }

    private static int bottomless(int depth) {
        return bottomless(depth + 1) + 1;
    }

    /** A manager that counts, and the question that it answers. */
    private record Counter(Manager<Integer> manager, Event<Integer> ask) {
        static Counter start(boolean inline) {
            Channel<Reply<Integer>> requests = Channel.rendezvous();
            Manager.Builder<Integer> builder = Manager.of(
                            "counter", 0, n -> requests.receiveEvent().wrap(reply -> reply.send(n) ? n + 1 : n))
                    .owning(requests);
            Manager<Integer> manager = inline ? builder.inline() : builder.start();
            return new Counter(manager, manager.ask(requests, reply -> reply));
        }
    }

    /** Does each operation at the very end of the stack, and at every depth on the way back until it fits. */
    static final class Overflows {
        public static void main(String[] arguments) throws Exception {
            Channel<Integer> sink = Channel.rendezvous();
            Task.run("sink", () -> sink.forEach(value -> {}));
            Channel<Integer> buffer = Channel.buffered(2);
            Task.run("drain", () -> buffer.forEach(value -> {}));
            Counter inline = Counter.start(true);
            Counter onTask = Counter.start(false);
            Callable<?>[] operations = {
                inline.ask()::sync,
                onTask.ask()::sync,
                sink.sendEvent(1)::sync,
                buffer.sendEvent(1)::sync,
                buffer::size,
                Event.choose(sink.sendEvent(1), Event.timeout(ofHours(1)))::sync,
                () -> Event.timeout(ofHours(1)).syncAsync().cancel(false)
            };
            FutureTask<String> body = new FutureTask<>(() -> {
                for (int round = 0; round < 6; round++) {
                    for (Callable<?> operation : operations) {
                        operation.call();
                        dive(operation);
                    }
                }
                Task.sleep(ofMillis(1));
                Event.timeout(ofMillis(1)).syncAsync().get();
                return "survived";
            });
            Thread thread = new Thread(null, body, "shallow", 192 << 10);
            thread.setDaemon(true);
            thread.start();
            System.out.println(body.get(40, TimeUnit.SECONDS));
        }

        private static void dive(Callable<?> operation) throws Exception {
            try {
                dive(operation);
            } catch (StackOverflowError overflow) {
                operation.call();
            }
        }
    }

    /** Fills the heap while a timer, a watch, a pipe, a busy inline manager and a failing task are all under way. */
    static final class FullHeap {
        private static final int CLIENTS = 2;
        private static volatile boolean over;
        private static volatile boolean full;
        private static Object[] hog;

        public static void main(String[] arguments) throws Exception {

            // A class that is first needed while the heap is full may be lost for good, so each path runs before.
            play(false);
            play(true);
            System.out.println("survived");
        }

        private static void play(boolean fills) throws Exception {
            over = false;
            Error passing = new OutOfMemoryError("in the step");
            Pipe pipe = Pipe.open();
            pipe.source().configureBlocking(false);
            Thread mortal = new Thread(() -> {});
            List<Future<?>> ends = new ArrayList<>(List.of(
                    Event.death(mortal).syncAsync(),
                    IoEvents.readable(pipe.source()).syncAsync()));
            Counter counter = Counter.start(true);
            for (int i = 0; i < CLIENTS; i++) {
                ends.add(platform(() -> askUntilOver(counter)).future());
            }
            counter.ask().sync();

            // The JDK may lose a virtual thread that sleeps or yields on a full heap, so this one does neither.
            Channel<Reply<Integer>> requests = Channel.rendezvous();
            Manager<Integer> onTask = Manager.<Integer>of(
                            "on a task",
                            0,
                            n -> requests.receiveEvent().wrap(reply -> {
                                while (fills && !full) {
                                    Thread.onSpinWait();
                                }
                                return raise(passing);
                            }))
                    .owning(requests)
                    .start();
            Event<Integer> ask = onTask.ask(requests, reply -> reply);
            ends.add(ask.syncAsync().handle((answer, failure) -> true));

            ends.add(Event.timeout(ofMillis(fills ? 500 : 1)).syncAsync().handle((unit, failure) -> true));
            if (fills) {
                fillHeap();
            }
            over = true;
            mortal.start();
            pipe.sink().close();
            ends.add(Event.timeout(ofMillis(1)).syncAsync());
            for (Future<?> end : ends) {
                end.get(20, TimeUnit.SECONDS);
            }
        }

        private static boolean askUntilOver(Counter counter) throws InterruptedException {
            while (!over) {
                try {
                    counter.ask().sync();
                } catch (OutOfMemoryError | ChannelClosedException expected) {
                    LockSupport.parkNanos(1_000_000);
                }
            }
            return true;
        }

        private static void fillHeap() {
            long end = System.nanoTime() + 1_500_000_000;
            for (int size = 1 << 18; System.nanoTime() < end; size = Math.max(1, size / 2)) {
                try {
                    while (true) {
                        Object[] more = new Object[size];
                        more[0] = hog;
                        hog = more;
                    }
                } catch (OutOfMemoryError expected) {
                    full = size == 1;
                }
            }
            hog = null;
        }
    }
}
