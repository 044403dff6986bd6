package dev.parley.events.internal.channel;

/** What a plain operation is given in place of its result when it has to wait: a slot to spin at, or a branch. */
sealed interface Pending permits SpinSlots.Stay, PlainWait {}
