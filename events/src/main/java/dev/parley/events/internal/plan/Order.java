package dev.parley.events.internal.plan;

import dev.parley.handler.Environment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A tree of choices, with nests of one kind merged, from which the order of a sync's offers is drawn. It is not changed
 * once its plan is made.
 */
final class Order {
    final boolean ordered;

    /** Each is a leaf's index or an order of the other kind. A root that holds only leaves needs no list. */
    private @Nullable List<Object> members;

    /** Makes a root. */
    Order(boolean ordered) {
        this.ordered = ordered;
    }

    /** Draws a uniform permutation of the numbers below {@code size}. */
    static int[] shuffled(int size, Environment random) {
        int[] order = new int[size];
        for (int i = 1; i < size; i++) {
            int j = random.nextInt(i + 1);
            order[i] = order[j];
            order[j] = i;
        }
        return order;
    }

    void addLeaf(int index) {
        if (members != null) {
            members.add(index);
        }
    }

    /** Gives the order into which a choice within this one puts its branches. */
    Order within(boolean choiceOrdered, int leavesSoFar) {
        if (choiceOrdered == ordered) {
            return this;
        }
        Order inner = new Order(choiceOrdered);
        inner.members = new ArrayList<>();
        if (members == null) {
            members = new ArrayList<>();
            for (int leaf = 0; leaf < leavesSoFar; leaf++) {
                members.add(leaf);
            }
        }
        members.add(inner);
        return inner;
    }

    boolean isNested() {
        return members != null;
    }

    int[] draw(int size, Environment random) {
        int[] leaves = new int[size];
        int count = 0;
        Deque<Object> pending = new ArrayDeque<>(List.of(this));
        while (!pending.isEmpty()) {
            Object member = pending.pop();
            if (member instanceof Order order) {
                List<Object> row = Objects.requireNonNull(order.members);
                int[] shuffle = order.ordered ? null : shuffled(row.size(), random);
                for (int i = row.size() - 1; i >= 0; i--) {
                    pending.push(row.get(shuffle == null ? i : shuffle[i]));
                }
            } else {
                leaves[count++] = (Integer) member;
            }
        }
        return leaves;
    }
}
