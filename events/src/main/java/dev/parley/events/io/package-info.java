/** Events that the operating system makes ready. They pass no data between threads, and so promise no ordering. */
@NullMarked
package dev.parley.events.io;

import org.jspecify.annotations.NullMarked;
