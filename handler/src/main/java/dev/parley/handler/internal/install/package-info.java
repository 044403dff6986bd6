/** The chain of handlers that a thread has installed, and a wait's passage through one. */
@NullMarked
package dev.parley.handler.internal.install;

import org.jspecify.annotations.NullMarked;
