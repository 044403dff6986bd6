package dev.parley.benchmarks.channels;

import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One line of the table, named {@code shape[:size][xCOUNT][/style][@threads][~work][+1core]}.
 *
 * @param size the channels' capacity, or the width of the choice
 * @param count the producers (and as many consumers), pairs, stages or clients
 * @param work how many steps of arithmetic, of about a nanosecond each, a party does for each message that it receives
 */
public record Row(
        String name, Shape shape, int size, int count, Style style, Threads threads, int work, boolean oneCore) {
    private static final Pattern NAME =
            Pattern.compile("([a-z]+)(?::(\\d+))?(?:x(\\d+))?(?:/([a-z]+))?(?:@([a-z]+))?(?:~(\\d+))?(\\+1core)?");

    /** Who sends to whom. */
    public enum Shape {
        STREAM(1),
        PINGPONG(1),
        MPMC(8),
        PAIRS(1000),
        CHAIN(1000),
        SELECT(1),
        SPARSE(1),
        SCATTER(1),
        TIMED(1),
        MANAGER(64);

        private final int usualCount;

        Shape(int usualCount) {
            this.usualCount = usualCount;
        }

        boolean hasWidth() {
            return this == SELECT || this == SPARSE || this == SCATTER;
        }

        boolean choosesAmongChannels() {
            return hasWidth() || this == MANAGER;
        }
    }

    /** How the choice is written. */
    public enum Style {
        PLAIN,
        FRESH,
        WRAP,
        GUARD,
        NACK,
        INLINE;

        boolean suits(Shape shape) {
            return this == PLAIN
                    || (this == INLINE ? shape == Shape.MANAGER : shape == Shape.SELECT || shape == Shape.SPARSE);
        }
    }

    /** What the parties run on. {@code MIXED} has platform senders and virtual receivers. */
    public enum Threads {
        VIRTUAL,
        PLATFORM,
        MIXED
    }

    static Row parse(String name) {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "Cannot read the row '" + name + "': write shape[:size][xCOUNT][/style][@threads][~work][+1core]");
        }
        Shape shape = constant(Shape.class, parts.group(1));
        int size = parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2));
        int count = parts.group(3) == null ? shape.usualCount : Integer.parseInt(parts.group(3));
        Style style = parts.group(4) == null ? Style.PLAIN : constant(Style.class, parts.group(4));
        Threads threads = parts.group(5) == null ? Threads.VIRTUAL : constant(Threads.class, parts.group(5));
        int work = parts.group(6) == null ? 0 : Integer.parseInt(parts.group(6));
        if (count == 0 || (shape.hasWidth() && size == 0)) {
            throw new IllegalArgumentException("The row '" + name + "' needs a width and a count of at least 1");
        }
        if (!style.suits(shape)) {
            throw new IllegalArgumentException("The style of the row '" + name + "' does not apply to its shape");
        }
        return new Row(name, shape, size, count, style, threads, work, parts.group(7) != null);
    }

    /** The constant that a user named, in any case. */
    static <E extends Enum<E>> E constant(Class<E> type, String name) {
        try {
            return Enum.valueOf(type, name.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException unknown) {
            String known = Arrays.toString(type.getEnumConstants()).toLowerCase(Locale.ROOT);
            throw new IllegalArgumentException("Unknown name '" + name + "': use one of " + known, unknown);
        }
    }

    /** A request and its reply count as one message on the manager's rows. */
    int handOffsPerMessage() {
        return shape == Shape.MANAGER ? 2 : 1;
    }
}
