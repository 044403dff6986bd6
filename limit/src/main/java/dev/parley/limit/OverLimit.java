package dev.parley.limit;

import java.util.Arrays;

/** What a limiter does with a newcomer while every place is taken. */
public enum OverLimit {
    /** The newcomer waits, in order of arrival. */
    BLOCK,

    /** The newcomer is refused at once. */
    KILL_NEW,

    /**
     * The oldest holder not yet evicted is told to stop, and the newcomer enters when it has left. Under steady
     * overload this finishes nothing unless {@link Limiter.Builder#protectFor} spares young holders.
     */
    KILL_OLD;

    /**
     * Reads a policy's name, in any letter case and with {@code -} or {@code _}.
     *
     * @param name such as {@code kill-new}; white space around it is ignored
     * @return the policy
     * @throws IllegalArgumentException if there is none of that name
     */
    public static OverLimit parse(String name) {
        String wanted = Arguments.notNull(name, "overLimit").strip().replace('-', '_');
        return Arrays.stream(values())
                .filter(policy -> policy.name().equalsIgnoreCase(wanted))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "The limiter's overLimit must be block, kill-new or kill-old, but is '" + name + "'"));
    }
}
