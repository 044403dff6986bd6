package dev.parley.events.engine;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The wraps still to run, innermost first. Not a record, whose methods would recurse down the list. */
final class Steps {
    final Wrap<?> wrap;
    final @Nullable Steps rest;

    Steps(Wrap<?> wrap, @Nullable Steps rest) {
        this.wrap = wrap;
        this.rest = rest;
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
