package dev.parley.events.model;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Tuple;

/**
 * Some tasks, each a list of steps, over three channels. Times are in microseconds.
 *
 * <p>A node's path names it: the task, the step and the way down the event. A send's value is its own path.
 */
record Program(List<Integer> capacities, List<List<Step>> tasks) {
    static final int FOREVER = Integer.MAX_VALUE;
    private static final int CHANNELS = 3;
    private static final int LAST_ORDERS = 2_000;

    sealed interface Step {}

    /** With no patience it is a poll. */
    record Sync(Node event, int patience) implements Step {}

    record Close(int channel) implements Step {}

    record Cancel(int task) implements Step {}

    enum Kind {
        SEND,
        RECEIVE,
        TIMEOUT,
        ALWAYS,
        NEVER,
        CHOOSE,
        PRIORITIZE,
        SET,
        GUARD,
        NACK
    }

    /** The argument is a channel or a time. */
    record Node(Kind kind, int argument, List<Node> children) {
        static Node leaf(Kind kind, int argument) {
            return new Node(kind, argument, List.of());
        }

        @Override
        public String toString() {
            return kind + (children.isEmpty() ? " " + argument : children.toString());
        }
    }

    /** How one sync came out: the winner's path, if any; what it got; and when. */
    record Result(String winner, String value, long time) {}

    /** Each ends with a task that cancels the others, once any that still waits would wait for ever. */
    static Arbitrary<Program> any() {
        Arbitrary<Integer> channel = Arbitraries.integers().between(0, CHANNELS - 1);
        Arbitrary<Step> step = Arbitraries.frequencyOf(
                Tuple.of(
                        16,
                        Combinators.combine(events(3, false), Arbitraries.of(FOREVER, FOREVER, FOREVER, 0, 20))
                                .as(Sync::new)),
                Tuple.of(2, channel.map(Close::new)),
                Tuple.of(1, Arbitraries.of(0, 1).map(Cancel::new)));
        return Combinators.combine(
                        Arbitraries.of(0, 0, 0, 1, 2, FOREVER).list().ofSize(CHANNELS),
                        step.list()
                                .ofMinSize(1)
                                .ofMaxSize(5)
                                .list()
                                .ofMinSize(2)
                                .ofMaxSize(4))
                .as(Program::withLastOrders);
    }

    private static Program withLastOrders(List<Integer> capacities, List<List<Step>> tasks) {
        List<Step> last = new ArrayList<>(List.of(new Sync(Node.leaf(Kind.TIMEOUT, LAST_ORDERS), FOREVER)));
        IntStream.range(0, tasks.size()).mapToObj(Cancel::new).forEach(last::add);
        return new Program(
                capacities, Stream.concat(tasks.stream(), Stream.of(last)).toList());
    }

    /** A set's members have no guards, which would run only if reached, and no timeout that ties with one outside. */
    private static Arbitrary<Node> events(int depth, boolean inSet) {
        Arbitrary<Integer> channel = Arbitraries.of(0, 0, 0, 1, 1, 2);
        Arbitrary<Node> leaf = Arbitraries.frequencyOf(
                Tuple.of(10, channel.map(c -> Node.leaf(Kind.SEND, c))),
                Tuple.of(10, channel.map(c -> Node.leaf(Kind.RECEIVE, c))),
                Tuple.of(
                        3,
                        (inSet ? Arbitraries.of(0, 30) : Arbitraries.of(0, 20, 20, 40))
                                .map(t -> Node.leaf(Kind.TIMEOUT, t))),
                Tuple.of(1, Arbitraries.of(Node.leaf(Kind.NEVER, 0), Node.leaf(Kind.ALWAYS, 0))));
        if (depth == 0) {
            return leaf;
        }
        Arbitrary<Node> child = events(depth - 1, inSet);
        Arbitrary<Node> choice = Combinators.combine(
                        Arbitraries.of(Kind.CHOOSE, Kind.PRIORITIZE),
                        child.list().ofMaxSize(3))
                .as((kind, branches) -> new Node(kind, 0, branches));
        Arbitrary<Node> set =
                events(depth - 1, true).list().ofMaxSize(3).map(members -> new Node(Kind.SET, 0, members));
        Arbitrary<Node> guard = Combinators.combine(Arbitraries.of(Kind.GUARD, Kind.NACK), child)
                .as((kind, inner) -> new Node(kind, 0, List.of(inner)));
        return Arbitraries.frequencyOf(
                Tuple.of(3, leaf), Tuple.of(4, choice), Tuple.of(1, set), Tuple.of(inSet ? 0 : 2, guard));
    }
}
