/** Plays scenes of overload on virtual time, against adaptive limits. */
package dev.parley.benchmarks.adaptive;
