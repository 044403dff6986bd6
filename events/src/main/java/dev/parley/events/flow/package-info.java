/**
 * Bridges to {@link java.util.concurrent.Flow}, with back-pressure in both directions.
 *
 * <p>A send happens-before the {@code onNext} of its value, and an {@code onNext} before the receive of its value.
 */
@NullMarked
package dev.parley.events.flow;

import org.jspecify.annotations.NullMarked;
