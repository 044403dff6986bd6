/** The threads that the whole JVM shares. They depend on nothing else of Parley's. */
@NullMarked
package dev.parley.handler.internal.system;

import org.jspecify.annotations.NullMarked;
