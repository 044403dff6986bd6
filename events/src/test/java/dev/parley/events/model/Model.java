package dev.parley.events.model;

import dev.parley.events.model.Program.Kind;
import dev.parley.events.model.Program.Node;
import dev.parley.events.model.Program.Result;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The rules, as a machine with no concurrency: any task that is not waiting may take its next step, whole, and time
 * passes when none can. It searches for an order of steps that gives the results that were seen.
 */
final class Model {
    private final Program program;
    private final List<List<Result>> seen;
    private final List<List<String>> leftOver;
    private final Set<String> tried;

    private final List<List<String>> buffers = new ArrayList<>();
    private final Set<Integer> closed = new TreeSet<>();
    private final Set<Integer> cancelled = new TreeSet<>();

    /** When each waiting task began to, in order of arrival. */
    private final Map<Integer, Long> waiting = new LinkedHashMap<>();

    private final int[] next;
    private long now;

    private Model(Program program, List<List<Result>> seen, List<List<String>> leftOver, Set<String> tried) {
        this.program = program;
        this.seen = seen;
        this.leftOver = leftOver;
        this.tried = tried;
        this.next = new int[program.tasks().size()];
    }

    /** Takes one result for each step, null where it is not a sync, and what the channels held at the end. */
    static boolean allows(Program program, List<List<Result>> seen, List<List<String>> leftOver) {
        Model start = new Model(program, seen, leftOver, new HashSet<>());
        program.capacities().forEach(capacity -> start.buffers.add(new ArrayList<>()));
        return start.canFinish();
    }

    private boolean canFinish() {
        if (!tried.add(List.of(buffers, closed, cancelled, waiting, Arrays.toString(next), now)
                .toString())) {
            return false;
        }
        List<Integer> runnable = IntStream.range(0, next.length)
                .filter(task -> next[task] < program.tasks().get(task).size() && !waiting.containsKey(task))
                .boxed()
                .toList();
        if (runnable.isEmpty()) {
            return waiting.isEmpty() ? buffers.equals(leftOver) : passTime() && canFinish();
        }
        return runnable.stream().anyMatch(task -> {
            Model after = copy();
            return after.step(task) && after.canFinish();
        });
    }

    // Each of the methods below returns false if what the rules demand is not what was seen.

    private boolean step(int task) {
        return switch (program.tasks().get(task).get(next[task])) {
            case Program.Sync sync -> sync(task, sync.patience());
            case Program.Close close -> {
                next[task]++;
                closed.add(close.channel());
                Predicate<Node> onChannel = uses(Kind.SEND, close.channel()).or(uses(Kind.RECEIVE, close.channel()));
                yield waitersFor(onChannel).stream().allMatch(waiter -> wins(waiter, onChannel, "closed"));
            }
            case Program.Cancel cancel -> {
                next[task]++;
                cancelled.add(cancel.task());
                yield !waiting.containsKey(cancel.task()) || ends(cancel.task(), "", "interrupted");
            }
        };
    }

    private boolean sync(int task, int patience) {
        if (cancelled.contains(task) && patience > 0) {
            return ends(task, "", "interrupted");
        }
        Map<String, Node> eligible = eligible(task, this::isReady);
        if (eligible.isEmpty()) {
            waiting.put(task, now);
            return patience > 0 || ends(task, "", "none");
        }
        String path = result(task).winner();
        Node leaf = eligible.get(path);
        return leaf != null
                && switch (leaf.kind()) {
                    case SEND -> send(task, path, leaf.argument());
                    case RECEIVE -> receive(task, path, leaf.argument());
                    default -> ends(task, path, "done");
                };
    }

    private boolean send(int task, String path, int channel) {
        if (closed.contains(channel)) {
            return ends(task, path, "closed");
        }
        Predicate<Node> receives = uses(Kind.RECEIVE, channel);
        List<Integer> receivers = waitersFor(receives);
        return (receivers.isEmpty() ? buffers.get(channel).add(path) : wins(receivers.getFirst(), receives, path))
                && ends(task, path, "done");
    }

    private boolean receive(int task, String path, int channel) {
        List<String> buffer = buffers.get(channel);
        Predicate<Node> sends = uses(Kind.SEND, channel);
        List<Integer> senders = waitersFor(sends);
        if (!senders.isEmpty()) {
            buffer.add(result(senders.getFirst()).winner());
            if (!wins(senders.getFirst(), sends, "done")) {
                return false;
            }
        }
        return ends(task, path, buffer.isEmpty() ? "closed" : buffer.removeFirst());
    }

    /** Moves to the next moment at which a wait is over, which is always a multiple of ten. */
    private boolean passTime() {
        int before = waiting.size();
        while (waiting.size() == before) {
            now += 10;
            for (int task : List.copyOf(waiting.keySet())) {
                long waited = now - waiting.get(task);
                Predicate<Node> due = uses(Kind.TIMEOUT, (int) waited);
                boolean agrees = eligible(task, due).isEmpty()
                        ? waited < syncOf(task).patience() || ends(task, "", "none")
                        : wins(task, due, "done");
                if (!agrees) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean wins(int task, Predicate<Node> ready, String value) {
        String path = result(task).winner();
        return eligible(task, ready).containsKey(path) && ends(task, path, value);
    }

    private boolean ends(int task, String path, String value) {
        boolean agrees = result(task).equals(new Result(path, value, now));
        waiting.remove(task);
        next[task]++;
        return agrees;
    }

    private boolean isReady(Node leaf) {
        int channel = leaf.argument();
        return switch (leaf.kind()) {
            case SEND ->
                closed.contains(channel)
                        || buffers.get(channel).size() < program.capacities().get(channel)
                        || !waitersFor(uses(Kind.RECEIVE, channel)).isEmpty();
            case RECEIVE ->
                closed.contains(channel)
                        || !buffers.get(channel).isEmpty()
                        || !waitersFor(uses(Kind.SEND, channel)).isEmpty();
            case TIMEOUT -> leaf.argument() == 0;
            default -> leaf.kind() == Kind.ALWAYS;
        };
    }

    private List<Integer> waitersFor(Predicate<Node> leaf) {
        return waiting.keySet().stream()
                .filter(task -> !eligible(task, leaf).isEmpty())
                .toList();
    }

    private Map<String, Node> eligible(int task, Predicate<Node> ready) {
        return eligible(syncOf(task).event(), task + "." + next[task] + ".", ready);
    }

    /** Gives the leaves that may win, by path: any that is ready, but under a priority only the first branch's. */
    private static Map<String, Node> eligible(Node node, String path, Predicate<Node> ready) {
        Map<String, Node> leaves = new HashMap<>(ready.test(node) ? Map.of(path, node) : Map.of());
        for (int i = 0; i < node.children().size() && (node.kind() != Kind.PRIORITIZE || leaves.isEmpty()); i++) {
            leaves.putAll(eligible(node.children().get(i), path + i, ready));
        }
        return leaves;
    }

    private static Predicate<Node> uses(Kind kind, int argument) {
        return Node.leaf(kind, argument)::equals;
    }

    private Program.Sync syncOf(int task) {
        return (Program.Sync) program.tasks().get(task).get(next[task]);
    }

    private Result result(int task) {
        return seen.get(task).get(next[task]);
    }

    private Model copy() {
        Model copy = new Model(program, seen, leftOver, tried);
        buffers.forEach(buffer -> copy.buffers.add(new ArrayList<>(buffer)));
        copy.closed.addAll(closed);
        copy.cancelled.addAll(cancelled);
        copy.waiting.putAll(waiting);
        System.arraycopy(next, 0, copy.next, 0, next.length);
        copy.now = now;
        return copy;
    }
}
