package dev.parley.limit;

import org.jspecify.annotations.Nullable;

/**
 * Answers requests, each in its caller's thread. {@link Limiter#limit} puts a limit in front of one.
 *
 * @param <Q> a request
 * @param <R> its response
 */
@FunctionalInterface
public interface Dispatcher<Q extends @Nullable Object, R extends @Nullable Object> {
    /**
     * Answers one request.
     *
     * @param request the request
     * @return the response
     * @throws Exception if there is none
     */
    R dispatch(Q request) throws Exception;
}
