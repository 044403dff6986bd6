/** The one channel. */
@NullMarked
package dev.parley.events.internal.channel;

import org.jspecify.annotations.NullMarked;
