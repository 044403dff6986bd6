package dev.parley.events.internal.plan;

import dev.parley.events.Event;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks one event from left to right, on a stack of its own, and makes its {@link Plan}. Confined to one thread. */
final class Planner {
    private static final Event<?>[] NO_LEAVES = {};

    private Event<?>[] leaves = NO_LEAVES;
    private @Nullable Steps @Nullable [] around;
    private int size;
    private List<Plan.Abort> aborts = List.of();
    private @Nullable Order root;
    private @Nullable Frame top;
    private boolean guarded;
    private @Nullable Throwable failure;

    /** A choice with branches left to visit, or an abort action whose leaves are being visited. */
    private static final class Frame {
        final @Nullable Frame below;
        final @Nullable Steps steps;
        final @Nullable Order order;
        final @Nullable Choice<?> choice;
        final @Nullable Runnable onAbort;

        /** The choice's next branch, or the action's first leaf. */
        int index;

        Frame(
                @Nullable Frame below,
                @Nullable Steps steps,
                @Nullable Order order,
                @Nullable Choice<?> choice,
                @Nullable Runnable onAbort) {
            this.below = below;
            this.steps = steps;
            this.order = order;
            this.choice = choice;
            this.onAbort = onAbort;
        }
    }

    Plan plan(Composite<?> event) {
        descend(event, null, null);
        for (Frame frame = top; frame != null; frame = top) {
            if (frame.choice != null && frame.index < frame.choice.branches.length) {
                descend(frame.choice.branches[frame.index++], frame.steps, frame.order);
            } else {
                top = frame.below;
                if (frame.onAbort != null) {
                    addAbort(new Plan.Abort(frame.onAbort, frame.index, size));
                }
            }
        }
        boolean ordered = root != null && root.ordered;
        Order tree = root != null && root.isNested() ? root : null;
        Plan plan =
                new Plan(size == leaves.length ? leaves : Arrays.copyOf(leaves, size), around, ordered, tree, aborts);
        if (failure != null) {
            plan.abortLosers(Plan.NONE);
            return Plan.of(new Constant<>(Failure.of(failure)));
        }
        if (!guarded) {
            event.plan = plan;
        }
        return plan;
    }

    /** Goes down to a leaf or a choice. */
    private void descend(Event<?> start, @Nullable Steps outer, @Nullable Order order) {
        Steps steps = outer;
        Event<?> event = start;
        while (Wrap.primitiveOf(event) == null) {
            if (event instanceof Wrap<?> wrap) {
                steps = new Steps(wrap, steps);
                event = wrap.inner;
            } else if (event instanceof Guard<?> guard) {
                event = run(guard);
            } else if (event instanceof OnAbort<?> onAbort) {
                enterAbort(onAbort.action);
                event = onAbort.inner;
            } else {
                enterChoice((Choice<?>) event, steps, order);
                return;
            }
        }
        addLeaf(event, steps, order);
    }

    private void enterChoice(Choice<?> choice, @Nullable Steps steps, @Nullable Order order) {
        if (order == null) {
            root = new Order(choice.ordered);
            makeRoom(choice.branches.length);
        }
        top = new Frame(top, steps, order == null ? root : order.within(choice.ordered, size), choice, null);
    }

    /** After a guard has thrown the walk goes on, running no more guards, to find the abort actions. */
    private Event<?> run(Guard<?> guard) {
        guarded = true;
        if (failure == null) {
            try {
                Guard.Nack nack = guard.nacks == null ? null : guard.nacks.get();
                if (nack != null) {
                    enterAbort(nack.fire());
                }
                return guard.make(nack == null ? Constant.never() : nack.event());
            } catch (Throwable thrown) {
                failure = thrown;
            }
        }
        return Constant.never();
    }

    private void enterAbort(Runnable action) {
        top = new Frame(top, null, null, null, action);
        top.index = size;
    }

    private void addAbort(Plan.Abort abort) {
        if (aborts.isEmpty()) {
            aborts = new ArrayList<>(2);
        }
        aborts.add(abort);
    }

    private void addLeaf(Event<?> leaf, @Nullable Steps steps, @Nullable Order order) {
        if (size == leaves.length) {
            makeRoom(Math.max(1, 2 * size));
        }
        if (steps != null) {
            if (around == null) {
                around = new Steps[leaves.length];
            }
            around[size] = steps;
        }
        if (order != null) {
            order.addLeaf(size);
        }
        leaves[size++] = leaf;
    }

    private void makeRoom(int room) {
        leaves = Arrays.copyOf(leaves, room);
        around = around == null ? null : Arrays.copyOf(around, room);
    }
}
