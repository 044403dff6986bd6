/**
 * Events and channels. A wait is an {@link dev.parley.events.Event}; events compose, and a sync performs one.
 *
 * <p>What a sender did before a send happens-before what the receiver does after receiving that value. On a rendezvous
 * channel it holds the other way too. Closing a channel happens-before any operation that finds it closed.
 */
@NullMarked
package dev.parley.events;

import org.jspecify.annotations.NullMarked;
