/**
 * Channels and choice in Parley, Jox, the JDK, Kotlin and Go, side by side. {@code benchmarks/run} starts
 * {@link dev.parley.benchmarks.channels.Comparison}.
 */
@NullMarked
package dev.parley.benchmarks.channels;

import org.jspecify.annotations.NullMarked;
