/** A sync: offering a plan's leaves, claiming one, and withdrawing the rest. */
@NullMarked
package dev.parley.events.internal.commit;

import org.jspecify.annotations.NullMarked;
