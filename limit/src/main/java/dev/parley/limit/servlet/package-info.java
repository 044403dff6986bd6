/** A limiter in front of servlets. It needs the Jakarta Servlet API, which the container provides. */
package dev.parley.limit.servlet;
