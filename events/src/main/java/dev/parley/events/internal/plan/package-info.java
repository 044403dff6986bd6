/** Events as data, and how one is flattened into a row of leaves with the wraps that follow each. */
@NullMarked
package dev.parley.events.internal.plan;

import org.jspecify.annotations.NullMarked;
