package dev.parley.limit;

/** What a {@link Lane} asks for. */
record Terms(String key, int priority, int weight) {
    static final Terms PLAIN = new Terms("", 0, 1);
}
