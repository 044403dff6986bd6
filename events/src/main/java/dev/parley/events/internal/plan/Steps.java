package dev.parley.events.internal.plan;

import dev.parley.events.Event;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The wraps still to run, innermost first. Not a record, whose methods would recurse down the list. */
public final class Steps {
    final Wrap<?> wrap;
    final @Nullable Steps rest;

    Steps(Wrap<?> wrap, @Nullable Steps rest) {
        this.wrap = wrap;
        this.rest = rest;
    }

    /** Puts an event's outer wraps in front of other steps. */
    public static @Nullable Steps of(Event<?> event, @Nullable Steps rest) {
        Steps steps = rest;
        for (Event<?> inner = event; inner instanceof Wrap<?> wrap; inner = wrap.inner) {
            steps = new Steps(wrap, steps);
        }
        return steps;
    }

    static @Nullable Steps concat(@Nullable Steps first, @Nullable Steps second) {
        if (first == null || second == null) {
            return first == null ? second : first;
        }
        List<Wrap<?>> wraps = new ArrayList<>();
        for (Steps step = first; step != null; step = step.rest) {
            wraps.add(step.wrap);
        }
        Steps joined = second;
        for (Wrap<?> wrap : wraps.reversed()) {
            joined = new Steps(wrap, joined);
        }
        return joined;
    }
}
