/** A limiter in front of Jetty 12.1 handlers. It needs {@code jetty-server}, which the application provides. */
package dev.parley.limit.jetty;
