package dev.parley.events.model;

import static dev.parley.events.Event.always;
import static dev.parley.events.Event.choose;
import static dev.parley.events.Event.guard;
import static dev.parley.events.Event.never;
import static dev.parley.events.Event.prioritize;
import static dev.parley.events.Event.timeout;
import static dev.parley.events.Event.withNack;
import static dev.parley.events.Unit.UNIT;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.Channel;
import dev.parley.events.ChannelClosedException;
import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.model.Program.Kind;
import dev.parley.events.model.Program.Node;
import dev.parley.events.model.Program.Result;
import dev.parley.events.sync.EventSet;
import dev.parley.events.task.Task;
import dev.parley.handler.Suspension;
import io.vavr.control.Option;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Runs a program on the real thing, under whichever host is installed, checking each sync's guards and nacks. */
final class Run {
    final List<List<Result>> results = new ArrayList<>();
    final List<List<String>> leftOver = new ArrayList<>();

    /** For each channel, the values whose sends committed, and those that were received. */
    final List<Queue<String>> sent = new ArrayList<>();

    final List<Queue<String>> received = new ArrayList<>();

    private final List<Channel<String>> channels = new ArrayList<>();
    private final List<Task<List<Result>>> tasks = new ArrayList<>();

    void perform(Program program) throws InterruptedException {
        for (int capacity : program.capacities()) {
            channels.add(capacity == Program.FOREVER ? Channel.unbounded() : Channel.buffered(capacity));
            sent.add(new ConcurrentLinkedQueue<>());
            received.add(new ConcurrentLinkedQueue<>());
        }
        // Every task has begun before any can be cancelled.
        Channel<Unit> begun = Channel.unbounded();
        Channel<Unit> start = Channel.rendezvous();
        for (List<Program.Step> steps : program.tasks()) {
            String name = String.valueOf(tasks.size());
            tasks.add(Task.spawn(name, () -> {
                begun.trySend(UNIT);
                start.receiveOrClosedEvent().syncUninterruptibly();
                return take(name, steps);
            }));
            begun.receive();
        }
        start.close();
        for (Task<List<Result>> task : tasks) {
            results.add(task.join());
        }
        for (Channel<String> channel : channels) {
            leftOver.add(new ArrayList<>());
            channel.close();
            channel.forEach(leftOver.getLast()::add);
        }
    }

    private List<Result> take(String task, List<Program.Step> steps) {
        List<Result> outcomes = Arrays.asList(new Result[steps.size()]);
        for (int i = 0; i < steps.size(); i++) {
            switch (steps.get(i)) {
                case Program.Sync sync -> outcomes.set(i, new Attempt().perform(sync, task + "." + i + "."));
                case Program.Close close -> channels.get(close.channel()).close();
                case Program.Cancel cancel -> tasks.get(cancel.task()).cancel();
            }
        }
        return outcomes;
    }

    private static Result result(String winner, String value) {
        return new Result(winner, value, Suspension.environment().nanoTime() / 1_000);
    }

    /** One sync. */
    private final class Attempt {
        private final List<String> guardsBuilt = new ArrayList<>();
        private final List<String> guardsRun = new ArrayList<>();
        private final Map<String, Event<Unit>> nacks = new HashMap<>();

        Result perform(Program.Sync sync, String path) {
            Event<Result> event = build(sync.event(), path);
            Result result;
            try {
                Option<Result> won = switch (sync.patience()) {
                    case 0 -> event.poll();
                    case Program.FOREVER -> Option.some(event.sync());
                    default -> event.sync(ofNanos(1_000L * sync.patience()));
                };
                result = won.getOrElse(() -> result("", "none"));
            } catch (InterruptedException interrupted) {
                result = result("", "interrupted");
            }
            assertThat(guardsRun).as("guards").isEqualTo(guardsBuilt);
            for (Map.Entry<String, Event<Unit>> nack : nacks.entrySet()) {
                assertThat(nack.getValue().poll().isEmpty())
                        .as("whether %s is spared its nack by %s", nack.getKey(), result)
                        .isEqualTo(result.winner().startsWith(nack.getKey()));
            }
            return result;
        }

        private Event<Result> build(Node node, String path) {
            if (node.kind() == Kind.GUARD || node.kind() == Kind.NACK) {
                guardsBuilt.add(path);
            }
            List<Event<Result>> children = new ArrayList<>();
            node.children().forEach(child -> children.add(build(child, path + children.size())));
            int argument = node.argument();
            return switch (node.kind()) {
                case SEND ->
                    leaf(
                            path,
                            channels.get(argument)
                                    .sendEvent(path)
                                    .onCommit(unit -> sent.get(argument).add(path))
                                    .as("done"));
                case RECEIVE -> leaf(path, channels.get(argument).receiveEvent().onCommit(received.get(argument)::add));
                case TIMEOUT -> leaf(path, timeout(ofNanos(1_000L * argument)).as("done"));
                case ALWAYS -> leaf(path, always("done"));
                case NEVER -> never();
                case CHOOSE -> choose(children);
                case PRIORITIZE -> prioritize(children);
                case SET -> {
                    EventSet<Result> set = new EventSet<>();
                    children.forEach(set::add);
                    yield set.event();
                }
                case GUARD ->
                    guard(() -> {
                        guardsRun.add(path);
                        return children.getFirst();
                    });
                case NACK ->
                    withNack(nack -> {
                        guardsRun.add(path);
                        nacks.put(path, nack);
                        return children.getFirst();
                    });
            };
        }

        private Event<Result> leaf(String path, Event<String> event) {
            return event.recover(ChannelClosedException.class, closed -> "closed")
                    .wrap(value -> result(path, value));
        }
    }
}
