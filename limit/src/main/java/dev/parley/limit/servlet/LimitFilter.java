package dev.parley.limit.servlet;

import static java.util.Objects.requireNonNull;

import dev.parley.limit.LimitExceededException;
import dev.parley.limit.Limiter;
import dev.parley.limit.Permit;
import dev.parley.limit.serving.Unavailable;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Puts a limiter in front of servlets. A request takes one place, on its {@code REQUEST} dispatch, and holds it until
 * its response is complete, however often it goes async. Declare the filter as async-supported and map it to
 * {@code REQUEST} and {@code ASYNC}, as {@link #register} does.
 *
 * <p>A request waits in its container thread, because one resumed by a dispatch would skip the filters after this one.
 */
public final class LimitFilter implements Filter {
    private static final AtomicInteger INSTANCES = new AtomicInteger();

    /** The request attribute by which an async dispatch finds its holder. */
    private final String holderKey = RequestHolder.class.getName() + INSTANCES.incrementAndGet();

    private final boolean ownsLimiter;

    /** Replaced by init with the one that the whole application shares. */
    private volatile BlockedThreads blocked = new BlockedThreads();

    /** Set once, by register. */
    private volatile boolean seesEveryDispatch;

    /** Written by a constructor or by init. */
    private volatile @Nullable Settings settings;

    /**
     * Makes a filter that reads its init parameters: {@code limit}, and optionally {@code overLimit},
     * {@code maxWaiting}, {@code maxWait}, {@code protectFor}, {@code name}, {@code retryAfter} and
     * {@code maxBlockedThreads}. Its limiter is the context attribute {@code dev.parley.limit.Limiter.} followed by the
     * filter's name, and is closed with the filter.
     */
    public LimitFilter() {
        ownsLimiter = true;
    }

    /**
     * Makes a filter that turns requests away with a 503 and {@code Retry-After: 1}.
     *
     * @param limiter the limiter, which other routes may share; the caller closes it
     */
    public LimitFilter(Limiter limiter) {
        this(limiter, Refusal.retryAfter(Unavailable.DEFAULT_DELAY));
    }

    /**
     * Makes a filter with an answer of your own, and a {@code maxBlockedThreads} of 100.
     *
     * @param limiter the limiter, which other routes may share; the caller closes it
     * @param refusal answers the requests that are refused or evicted
     */
    public LimitFilter(Limiter limiter, Refusal refusal) {
        this(limiter, refusal, Settings.DEFAULT_BLOCKED_THREADS);
    }

    /**
     * Makes a filter for a container whose thread pool is not of the usual size.
     *
     * @param limiter the limiter, which other routes may share; the caller closes it
     * @param refusal answers the requests that are refused or evicted
     * @param maxBlockedThreads how many requests may wait once any has gone async. An async request needs a container
     *     thread to finish, so keep this below the size of the pool.
     */
    public LimitFilter(Limiter limiter, Refusal refusal, int maxBlockedThreads) {
        if (maxBlockedThreads < 0) {
            throw new IllegalArgumentException(
                    "LimitFilter: maxBlockedThreads is " + maxBlockedThreads + "; it must be zero or more");
        }
        ownsLimiter = false;
        settings = new Settings(
                requireNonNull(limiter, "LimitFilter: the limiter is null"),
                requireNonNull(refusal, "LimitFilter: the refusal is null"),
                maxBlockedThreads);
    }

    /**
     * Adds this filter to an application that is starting, with async support, after the filters that it declares.
     * Only a filter added this way can cut off an evicted async response that has begun; any other ends it early.
     *
     * @param context the application
     * @param name a name that none of its filters has
     * @param urlPatterns the routes to limit
     */
    public void register(ServletContext context, String name, String... urlPatterns) {
        FilterRegistration.Dynamic registration = context.addFilter(name, this);
        if (registration == null) {
            throw new IllegalArgumentException("register: there is a filter named '" + name + "'; use another name");
        }
        registration.setAsyncSupported(true);
        registration.addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), true, urlPatterns);
        registration.addMappingForUrlPatterns(EnumSet.of(DispatcherType.ASYNC), true, "/*");
        seesEveryDispatch = true;
    }

    @Override
    public void init(FilterConfig config) throws ServletException {
        if (ownsLimiter) {
            Settings read = Settings.read(config);
            settings = read;
            config.getServletContext()
                    .setAttribute(Limiter.class.getName() + "." + config.getFilterName(), read.limiter());
        } else if (config.getInitParameterNames().hasMoreElements()) {
            throw new ServletException("Filter '%s' is configured in code, so remove its init parameters %s"
                    .formatted(config.getFilterName(), Collections.list(config.getInitParameterNames())));
        }
        blocked = BlockedThreads.of(config.getServletContext());
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        DispatcherType type = request.getDispatcherType();
        if (type == DispatcherType.REQUEST) {
            admit((HttpServletRequest) request, (HttpServletResponse) response, chain);
        } else if (type == DispatcherType.ASYNC && request.getAttribute(holderKey) instanceof RequestHolder holder) {
            holder.serve(request, response, chain);
        } else {
            chain.doFilter(request, response);
        }
    }

    @Override
    public void destroy() {
        Settings last = settings;
        if (ownsLimiter && last != null) {
            last.limiter().close();
        }
    }

    private void admit(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        Settings current = requireNonNull(settings, "doFilter: the filter has no limiter; call init first");
        Permit permit;
        try {
            permit = blocked.await(current);
        } catch (LimitExceededException refused) {
            current.refusal().send(request, response, refused.reason());
            return;
        }
        new RequestHolder(current, permit, request, response, seesEveryDispatch, holder -> {
                    request.setAttribute(holderKey, holder);
                    blocked.noteAsync();
                })
                .serve(request, response, chain);
    }
}
