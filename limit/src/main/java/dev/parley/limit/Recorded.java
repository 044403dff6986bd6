package dev.parley.limit;

import dev.parley.limit.LimitExceededException.Reason;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Threshold;
import org.jspecify.annotations.Nullable;

/** The Flight Recorder's events. While none is being recorded, their methods compile to nothing. */
@Category({"Parley", "Limiter"})
@StackTrace(false)
abstract class Recorded extends Event {
    @Label("Limiter")
    @Nullable
    String limiter;

    final void commitFor(String name) {
        limiter = name;
        commit();
    }

    @Name("dev.parley.limit.Refusal")
    @Label("Refusal")
    @Description("A caller was refused a place")
    static final class Refusal extends Recorded {
        @Label("Reason")
        String reason;

        Refusal(Reason reason) {
            this.reason = reason.name();
        }
    }

    @Name("dev.parley.limit.Eviction")
    @Label("Eviction")
    @Description("A holder was told to stop, to make way for a newcomer")
    static final class Eviction extends Recorded {
        @Label("Holder")
        @Nullable
        Thread holder;

        Eviction(@Nullable Thread holder) {
            this.holder = holder;
        }
    }

    @Name("dev.parley.limit.Reclaim")
    @Label("Reclaimed Permit")
    @Description("A place was taken back from a holder that did not close its permit")
    static final class Reclaim extends Recorded {
        /** A name, since the recorder has forgotten a thread that has ended. */
        @Label("Holder")
        @Nullable
        String holder;

        @Label("Leaked")
        boolean leaked;

        Reclaim(@Nullable Thread holder, boolean leaked) {
            this.leaked = leaked;
            this.holder = holder == null ? null : holder.getName();
        }
    }

    @Name("dev.parley.limit.LongWait")
    @Label("Long Wait")
    @Description("A caller waited for a place")
    @Threshold("20 ms")
    static final class LongWait extends Recorded {
        @Label("Admitted")
        boolean admitted;

        /** Starts timing a wait, or gives null if nobody is recording. */
        static @Nullable LongWait start() {
            if (!new LongWait().isEnabled()) {
                return null;
            }
            LongWait wait = new LongWait();
            wait.begin();
            return wait;
        }
    }

    @Name("dev.parley.limit.LongHold")
    @Label("Long Hold")
    @Description("A holder kept its place")
    @Threshold("1 s")
    static final class LongHold extends Recorded {
        /** Starts timing a holder, or gives null if nobody is recording. */
        static @Nullable LongHold start() {
            if (!new LongHold().isEnabled()) {
                return null;
            }
            LongHold hold = new LongHold();
            hold.begin();
            return hold;
        }
    }

    @Name("dev.parley.limit.LimitChange")
    @Label("Limit Change")
    @Description("The limit was resized, or adapted")
    static final class LimitChange extends Recorded {
        @Label("From")
        int from;

        @Label("To")
        int to;

        LimitChange(int from, int to) {
            this.from = from;
            this.to = to;
        }
    }
}
