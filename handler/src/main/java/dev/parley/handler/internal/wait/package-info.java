/** How one thread waits, is woken, is cancelled and lends itself: all that the events module may use. Not an API. */
@NullMarked
package dev.parley.handler.internal.wait;

import org.jspecify.annotations.NullMarked;
