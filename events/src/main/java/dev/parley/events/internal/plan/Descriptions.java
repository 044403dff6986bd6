package dev.parley.events.internal.plan;

import dev.parley.events.Event;
import java.util.StringJoiner;

/** Describes events in a line of bounded length, however deep or wide they are. */
final class Descriptions {
    private static final int MAX_DEPTH = 3;
    private static final int MAX_WIDTH = 8;

    private Descriptions() {}

    static String of(Event<?> event) {
        return of(event, MAX_DEPTH);
    }

    static String ofChoice(boolean ordered, Event<?>[] branches) {
        return ofChoice(ordered, branches, MAX_DEPTH);
    }

    private static String of(Event<?> event, int depth) {
        Event<?> core = event;
        while (true) {
            if (core instanceof Wrap<?> wrap) {
                core = wrap.inner;
            } else if (core instanceof OnAbort<?> onAbort) {
                core = onAbort.inner;
            } else if (core instanceof Choice<?> choice) {
                return ofChoice(choice.ordered, choice.branches, depth);
            } else {
                return core instanceof Guard<?> guard ? guard.name + "(...)" : core.toString();
            }
        }
    }

    private static String ofChoice(boolean ordered, Event<?>[] branches, int depth) {
        StringJoiner text = new StringJoiner(", ", Choice.name(ordered) + "(", ")");
        int shown = depth == 0 ? 0 : Math.min(branches.length, MAX_WIDTH);
        for (int i = 0; i < shown; i++) {
            text.add(of(branches[i], depth - 1));
        }
        if (shown < branches.length) {
            text.add("... " + (branches.length - shown) + " more");
        }
        return text.toString();
    }
}
