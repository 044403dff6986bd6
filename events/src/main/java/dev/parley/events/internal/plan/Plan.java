package dev.parley.events.internal.plan;

import dev.parley.events.Event;
import dev.parley.events.Primitive;
import dev.parley.handler.Environment;
import dev.parley.handler.internal.wait.Failures;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An event with its guards run and its choices flattened into a row of leaves. Immutable, so syncs may share it. */
public final class Plan {
    public static final int NONE = -1;

    /** Each is a primitive under any number of wraps. */
    private final Event<?>[] leaves;

    private final Primitive<?>[] primitives;

    /** For each leaf, the wraps around the choices that hold it; null if no leaf has any. */
    private final @Nullable Steps @Nullable [] around;

    /** Whether the leaves go by priority, if there is no tree. */
    private final boolean ordered;

    private final @Nullable Order tree;
    private final List<Abort> aborts;

    /** An action for when the winner is not among the leaves from {@code start} up to {@code end}. */
    record Abort(Runnable action, int start, int end) {}

    Plan(
            Event<?>[] leaves,
            @Nullable Steps @Nullable [] around,
            boolean ordered,
            @Nullable Order tree,
            List<Abort> aborts) {
        this.leaves = leaves;
        this.primitives = new Primitive<?>[leaves.length];
        for (int leaf = 0; leaf < leaves.length; leaf++) {
            primitives[leaf] = Objects.requireNonNull(Wrap.primitiveOf(leaves[leaf]));
        }
        this.around = around;
        this.ordered = ordered;
        this.tree = tree;
        this.aborts = aborts;
    }

    static Plan flat(Event<?>[] leaves, boolean ordered) {
        return new Plan(leaves, null, ordered, null, List.of());
    }

    /** Plans one sync, running the event's guards. It does not throw: a guard's failure becomes the only leaf. */
    public static Plan of(Event<?> event) {
        if (Wrap.primitiveOf(event) != null) {
            return flat(new Event<?>[] {event}, false);
        }
        Composite<?> composite = (Composite<?>) event;
        Plan known = composite.plan;
        return known != null ? known : new Planner().plan(composite);
    }

    /**
     * Gives the plan of what lies beneath an event's outer wraps, if that is the same for every sync and has been made.
     */
    public static @Nullable Plan knownBeneathWraps(Event<?> event) {
        return Wrap.core(event) instanceof Composite<?> core ? core.plan : null;
    }

    /** Counts the leaves. */
    public int size() {
        return leaves.length;
    }

    /** Gives the primitive beneath a leaf's wraps. */
    @SuppressWarnings("unchecked") // The engine passes values untyped.
    public Primitive<Object> primitive(int leaf) {
        return (Primitive<Object>) primitives[leaf];
    }

    /** Tells whether there are several leaves, of which any that is ready may win, whatever the others are doing. */
    public boolean leavesAPick() {
        return leaves.length > 1 && !ordered && tree == null;
    }

    /** Picks uniformly among the leaves that look ready, taking no lock. */
    public int pickReady(Environment random) {
        int size = leaves.length;
        // A few blind draws find one of many ready leaves without a scan; each is uniform if it hits.
        for (int draws = size / 32; draws > 0; draws--) {
            int leaf = random.nextInt(size);
            if (looksReady(leaf)) {
                return leaf;
            }
        }
        int picked = NONE;
        int seen = 0;
        for (int leaf = 0; leaf < size; leaf++) {
            if (looksReady(leaf) && (++seen == 1 || random.nextInt(seen) == 0)) {
                picked = leaf;
            }
        }
        return picked;
    }

    /** Draws the order in which to make the offers, or gives null for left to right. The first that is ready wins. */
    public int @Nullable [] order(Environment random) {
        if (tree != null) {
            return tree.draw(leaves.length, random);
        }
        return ordered || leaves.length == 1 ? null : Order.shuffled(leaves.length, random);
    }

    /** Fires the nacks and abort actions of everything that does not hold the winner, which may be none. */
    public void abortLosers(int winner) {
        for (int i = 0; i < aborts.size(); i++) {
            Abort abort = aborts.get(i);
            if (winner < abort.start || winner >= abort.end) {
                Failures.runReporting(abort.action);
            }
        }
    }

    /** Puts a leaf's wraps in front of those that were still to run. */
    @Nullable
    public Steps steps(int leaf, @Nullable Steps rest) {
        return Steps.of(leaves[leaf], around == null ? rest : Steps.concat(around[leaf], rest));
    }

    /** Tells whether the event is one of the primitives. */
    public boolean has(Object event) {
        for (Primitive<?> primitive : primitives) {
            if (primitive == event) {
                return true;
            }
        }
        return false;
    }

    /** Tells whether any of the primitives passes a test. */
    public boolean any(Predicate<Primitive<?>> test) {
        for (int leaf = 0; leaf < leaves.length; leaf++) {
            if (test.test(primitive(leaf))) {
                return true;
            }
        }
        return false;
    }

    @Override
    public String toString() {
        return leaves.length == 1 ? Descriptions.of(leaves[0]) : Descriptions.ofChoice(ordered, leaves);
    }

    private boolean looksReady(int leaf) {
        Primitive<?> primitive = primitives[leaf];
        // Naming the usual kind keeps this call inlined in programs that use many kinds.
        return primitive instanceof ChannelOperation<?> channel ? channel.mayBeReady() : primitive.mayBeReady();
    }
}
