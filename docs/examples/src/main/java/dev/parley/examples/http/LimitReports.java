package dev.parley.examples.http;

import dev.parley.limit.Limiter;
import dev.parley.limit.servlet.LimitFilter;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;

/** A limiter on routes of a servlet application. */
record LimitReports(Limiter limiter) implements ServletContextListener {
    @Override
    public void contextInitialized(ServletContextEvent event) {
        new LimitFilter(limiter).register(event.getServletContext(), "reports", "/reports/*");
    }
}
