/** A limiter in front of the JDK's {@code HttpServer}. It needs the module {@code jdk.httpserver}. */
package dev.parley.limit.http;
