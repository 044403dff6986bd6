/**
 * A concurrency limiter whose admission is an event. Start at {@link dev.parley.limit.Limiter}.
 *
 * <p>What a holder did before it closed its permit happens-before what the next holder of that place does.
 */
@NullMarked
package dev.parley.limit;

import org.jspecify.annotations.NullMarked;
