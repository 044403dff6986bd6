/** Futures as events, and async syncs as futures. */
@NullMarked
package dev.parley.events.internal.future;

import org.jspecify.annotations.NullMarked;
