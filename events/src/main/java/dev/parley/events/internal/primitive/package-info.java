/** The small built-in events. They use only what a user's own primitive can. */
@NullMarked
package dev.parley.events.internal.primitive;

import org.jspecify.annotations.NullMarked;
