/**
 * A host's side of suspension: install a {@link dev.parley.handler.host.Handler} to decide what runs while code waits.
 *
 * <p>Each pass of control into or out of a {@link dev.parley.handler.host.Coroutine} is a happens-before edge, so
 * coroutines and their resumer share state without locks. Settling a wait happens-before its wake-ups run.
 */
@NullMarked
package dev.parley.handler.host;

import org.jspecify.annotations.NullMarked;
