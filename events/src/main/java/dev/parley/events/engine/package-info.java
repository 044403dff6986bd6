/** The one sync engine and the one channel. Not an API. */
@NullMarked
package dev.parley.events.engine;

import org.jspecify.annotations.NullMarked;
