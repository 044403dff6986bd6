package dev.parley.examples.demo;

import java.time.Duration;

/**
 * One request on the timeline, in nanoseconds from the start of the burst. One that never ran has {@code admitted}
 * equal to {@code answered}.
 */
record Bar(long sent, long admitted, long answered, int status) {
    /** The time that one character stands for. */
    static final Duration COLUMN = Duration.ofMillis(40);

    /** Draws the request: dots while it waits, hashes while it runs, and then its answer. */
    String draw() {
        int from = column(sent);
        String bar = " ".repeat(from) + ".".repeat(column(admitted) - from);
        if (status != 200 && admitted == answered) {
            return " ".repeat(from) + "x " + status + " refused";
        }
        String running = "#".repeat(Math.max(1, column(answered) - column(admitted)));
        return bar + running + (status == 200 ? " 200" : "x " + status + " evicted");
    }

    /** Draws the time axis for so many seconds. */
    static String axis(int seconds) {
        StringBuilder axis = new StringBuilder();
        for (int second = 0; second <= seconds; second++) {
            axis.repeat('-', column(Duration.ofSeconds(second).toNanos()) - axis.length());
            axis.append('|').append(second).append(" s");
        }
        return axis.toString();
    }

    private static int column(long nanos) {
        return (int) (nanos / COLUMN.toNanos());
    }
}
