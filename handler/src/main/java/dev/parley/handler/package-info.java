/**
 * A library's side of suspension: wait through {@link dev.parley.handler.Suspension}, whatever host is installed.
 *
 * <p>What a thread did before {@link dev.parley.handler.Resume#resume} happens-before the return of the wait that it
 * resumed.
 */
@NullMarked
package dev.parley.handler;

import org.jspecify.annotations.NullMarked;
