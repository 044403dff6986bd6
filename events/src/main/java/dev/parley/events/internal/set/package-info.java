/** A choice whose offers stay out between syncs. */
@NullMarked
package dev.parley.events.internal.set;

import org.jspecify.annotations.NullMarked;
