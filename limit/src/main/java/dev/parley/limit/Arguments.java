package dev.parley.limit;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Refuses bad arguments, by name. */
final class Arguments {
    private Arguments() {}

    static <T> T notNull(@Nullable T value, String name) {
        if (value == null) {
            throw new NullPointerException("The limiter's " + name + " must not be null");
        }
        return value;
    }

    static int notNegative(int value, String name) {
        if (value < 0) {
            throw negative(name, value);
        }
        return value;
    }

    static int positive(int value, String name) {
        if (value <= 0) {
            throw new IllegalArgumentException("The limiter's " + name + " must be one or more, but is " + value);
        }
        return value;
    }

    static Duration notNegative(Duration value, String name) {
        if (notNull(value, name).isNegative()) {
            throw negative(name, value);
        }
        return value;
    }

    private static IllegalArgumentException negative(String name, Object value) {
        return new IllegalArgumentException("The limiter's " + name + " must be zero or more, but is " + value);
    }
}
