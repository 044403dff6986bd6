/**
 * Tasks, the scopes that own them, and managers.
 *
 * <p>Spawning happens-before the task runs, which happens-before any join on it returns. One turn of a manager
 * happens-before the next, whichever threads run them.
 */
@NullMarked
package dev.parley.events.task;

import org.jspecify.annotations.NullMarked;
