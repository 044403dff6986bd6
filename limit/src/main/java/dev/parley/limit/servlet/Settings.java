package dev.parley.limit.servlet;

import dev.parley.limit.Limiter;
import dev.parley.limit.OverLimit;
import dev.parley.limit.serving.Unavailable;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.ServletException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a filter works with, whether given in code or read from init parameters. */
record Settings(Limiter limiter, Refusal refusal, int maxBlockedThreads) {
    /** Half of the threads that Tomcat and Jetty have by default. */
    static final int DEFAULT_BLOCKED_THREADS = 100;

    private static final List<String> NAMES = List.of(
            "limit", "overLimit", "maxWaiting", "maxWait", "protectFor", "name", "retryAfter", "maxBlockedThreads");
    private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) ?(ms|s|m)");

    /** Reads the init parameters, and makes the limiter that they describe. */
    static Settings read(FilterConfig config) throws ServletException {
        String name = "limit";
        try {
            Limiter.Builder builder =
                    Limiter.builder(count(value(config, name))).name(config.getFilterName());
            Duration retryAfter = Unavailable.DEFAULT_DELAY;
            int maxBlockedThreads = DEFAULT_BLOCKED_THREADS;
            for (String given : Collections.list(config.getInitParameterNames())) {
                name = given;
                String value = value(config, name);
                switch (name) {
                    case "limit" -> {}
                    case "overLimit" -> builder.overLimit(OverLimit.parse(value));
                    case "maxWaiting" -> builder.maxWaiting(count(value));
                    case "maxWait" -> builder.maxWait(duration(value));
                    case "protectFor" -> builder.protectFor(duration(value));
                    case "name" -> builder.name(value);
                    case "retryAfter" -> retryAfter = duration(value);
                    case "maxBlockedThreads" -> maxBlockedThreads = count(value);
                    default -> throw new IllegalArgumentException("there is no such setting; use one of " + NAMES);
                }
            }
            return new Settings(builder.build(), Refusal.retryAfter(retryAfter), maxBlockedThreads);
        } catch (IllegalArgumentException bad) {
            throw new ServletException(
                    "Filter '%s', init parameter '%s': %s".formatted(config.getFilterName(), name, bad.getMessage()));
        }
    }

    private static String value(FilterConfig config, String name) {
        String value = config.getInitParameter(name);
        if (value == null || value.isBlank()) {
            throw new IllegalArgumentException("it needs a value");
        }
        return value.strip();
    }

    private static int count(String value) {
        if (!value.matches("\\d{1,10}") || Long.parseLong(value) > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("'" + value + "' is not a whole number from 0 to " + Integer.MAX_VALUE);
        }
        return Integer.parseInt(value);
    }

    private static Duration duration(String value) {
        Matcher parts = DURATION.matcher(value);
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + value + "' is not a duration; write it like 250ms, 2s or 1m");
        }
        long amount = Long.parseLong(parts.group(1));
        return switch (parts.group(2)) {
            case "ms" -> Duration.ofMillis(amount);
            case "s" -> Duration.ofSeconds(amount);
            default -> Duration.ofMinutes(amount);
        };
    }
}
