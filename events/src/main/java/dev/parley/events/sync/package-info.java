/**
 * Shared state whose every wait is an event.
 *
 * <p>Putting, publishing or releasing happens-before the sync that gets the value or the permit returns.
 */
@NullMarked
package dev.parley.events.sync;

import org.jspecify.annotations.NullMarked;
