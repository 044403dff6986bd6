/**
 * Each part of the toolkit beside what a user would use instead. A class holds one row of the table: its {@code parley}
 * and {@code jdk} methods do the same job, at each {@code size}.
 */
package dev.parley.benchmarks.toolkit;
