/** What the handler and events modules share. Not an API. */
@NullMarked
package dev.parley.handler.internal;

import org.jspecify.annotations.NullMarked;
