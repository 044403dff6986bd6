/** One class for each race, named for the promise it checks. An outcome that a class does not list is forbidden. */
package dev.parley.races;
