/** One run of the test host, and its report. */
@NullMarked
package dev.parley.handler.internal.simulation;

import org.jspecify.annotations.NullMarked;
