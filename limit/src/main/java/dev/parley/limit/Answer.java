package dev.parley.limit;

import dev.parley.limit.LimitExceededException.Reason;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** What a request is told: that it holds its places, for which it stands itself, or why not. */
sealed interface Answer permits Request, Answer.Refusal {
    /** There is one for each reason, so that refusing needs no memory. */
    record Refusal(Reason reason) implements Answer {
        private static final Map<Reason, Refusal> ALL = new EnumMap<>(Reason.class);

        static {
            for (Reason each : Reason.values()) {
                ALL.put(each, new Refusal(each));
            }
        }

        static Refusal of(Reason reason) {
            return Objects.requireNonNull(ALL.get(reason));
        }
    }
}
