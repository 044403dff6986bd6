/** Running tasks one at a time, for both hosts and for cooperative scopes. */
@NullMarked
package dev.parley.handler.internal.schedule;

import org.jspecify.annotations.NullMarked;
