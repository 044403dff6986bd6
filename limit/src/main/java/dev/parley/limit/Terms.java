package dev.parley.limit;

/** What a {@link Lane} asks for. */
record Terms(String key, int priority, int weight, boolean mayLeaveUnseen) {
    static final Terms PLAIN = new Terms("", 0, 1, false);
}
