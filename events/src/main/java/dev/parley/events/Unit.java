package dev.parley.events;

/** What an event with nothing to say yields. */
public enum Unit {
    /** The only value. */
    UNIT
}
