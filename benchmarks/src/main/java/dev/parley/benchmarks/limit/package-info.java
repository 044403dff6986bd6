/** The limiter beside its peers. {@code benchmarks/run-limiter} runs all of it and prints the tables. */
package dev.parley.benchmarks.limit;
