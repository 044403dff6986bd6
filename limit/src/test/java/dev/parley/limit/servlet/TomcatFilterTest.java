package dev.parley.limit.servlet;

import static dev.parley.limit.OverLimit.KILL_OLD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.limit.Limiter;
import dev.parley.limit.serving.AdapterContract;
import dev.parley.limit.serving.Application.Visit;
import dev.parley.limit.serving.ApplicationServlet;
import dev.parley.limit.serving.ApplicationServlet.ServletCall;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.logging.Logger;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleState;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TomcatFilterTest extends AdapterContract {
    /** Held, since a logger that is collected forgets its settings. */
    private static final Logger TOMCAT_LOG = Logger.getLogger("org.apache");

    @TempDir
    static Path base;

    private int threads = 200;
    private boolean virtual;
    private Context context;
    private Consumer<ServletContext> addFilter = servlets -> (ownRefusal
                    ? new LimitFilter(limiter, (request, response, reason) -> {
                        response.setHeader("X-Reason", reason.toString());
                        response.setStatus(429);
                    })
                    : new LimitFilter(limiter))
            .register(servlets, "limit", "/*");

    @Override
    protected int startServer() throws Exception {
        TOMCAT_LOG.setUseParentHandlers(false);
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(base.toString());
        Connector connector = new Connector();
        connector.setPort(0);
        connector.setProperty("address", LOOPBACK);
        connector.setProperty("acceptCount", "512");
        connector.setProperty("minSpareThreads", "1");
        connector.setProperty("maxThreads", Integer.toString(threads));
        connector.setProperty("useVirtualThreads", Boolean.toString(virtual));
        tomcat.setConnector(connector);
        context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "application", new ApplicationServlet(application))
                .setAsyncSupported(true);
        context.addServletMappingDecoded("/*", "application");
        Tomcat.addServlet(context, "detours", new Detours()).setAsyncSupported(true);
        context.addServletMappingDecoded("/detour/*", "detours");
        context.addServletContainerInitializer((classes, servlets) -> addFilter.accept(servlets), null);
        toClose.add(() -> {
            tomcat.stop();
            tomcat.destroy();
        });
        tomcat.start();
        return connector.getLocalPort();
    }

    @Override
    protected boolean seesAsyncWorkEnd() {
        return false;
    }

    @Override
    protected boolean waitersAreInLine() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().contains("-exec-"))
                .map(Thread::getState)
                .allMatch(state -> state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING);
    }

    @Test
    void aRequestThatGoesAsyncTwiceTakesOnePlaceAndFreesItOnce() throws Exception {
        start(Limiter.builder(1));
        var response = send("/async/first");
        dispatch(application.next(), "/async/second");
        Visit second = application.next();
        var waiter = send("/quick");
        awaitCounts(1, 1);
        assertThat(limiter.stats().admitted()).isEqualTo(1);
        second.call.respond("done");

        assertDone(response);
        assertDone(waiter);
        awaitCounts(0, 0);
        assertThat(limiter.stats().admitted()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/detour/dispatch", "/detour/forward"})
    void aDispatchedRequestKeepsItsPlaceAndCanBeInterrupted(String path) throws Exception {
        start(Limiter.builder(1).overLimit(KILL_OLD));
        var evicted = send(path);
        Visit victim = application.next();

        assertDone(send("/quick"));
        assertTurnedAway(evicted);
        assertThat(victim.interrupts).hasValue(1);
        awaitCounts(0, 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/detour/complete", "/detour/throw", "/detour/timeout"})
    void everyEndOfAnAsyncRequestFreesItsPlace(String path) throws Exception {
        start(Limiter.builder(1));
        send(path);
        eventually(() -> limiter.stats().admitted() == 1);
        awaitCounts(0, 0);
    }

    @Test
    void waitersLeaveThreadsForAsyncHoldersToFinishOn() throws Exception {
        threads = 4;
        addFilter = servlets -> new LimitFilter(limiter, Refusal.retryAfter(Duration.ofSeconds(1)), 2)
                .register(servlets, "limit", "/*");
        start(Limiter.builder(1));
        send("/async");
        Visit holder = application.next();
        var others = send(10, "/quick");
        eventually(() -> others.stream().filter(CompletableFuture::isDone).count() >= 8);
        holder.call.respond("done");

        assertThat(others.stream().map(other -> other.join().statusCode()))
                .containsOnly(200, 503)
                .filteredOn(status -> status == 200)
                .hasSizeBetween(1, 2);
    }

    @Test
    void onVirtualThreadsAnAsyncRequestPutsNoBoundOnTheQueue() throws Exception {
        virtual = true;
        start(Limiter.builder(1));
        send("/async");
        Visit holder = application.next();
        var burst = send(150, "/quick");
        awaitCounts(1, 150);
        holder.call.respond("done");
        for (var response : burst) {
            assertDone(response);
        }
    }

    @Test
    void anEvictedRequestKeepsTheHeadersOfTheFiltersOutside() throws Exception {
        addFilter = servlets -> {
            FilterRegistration.Dynamic outer = servlets.addFilter("cors", (request, response, chain) -> {
                List.of("Origin", "Cookie").forEach(value -> ((HttpServletResponse) response).addHeader("Vary", value));
                chain.doFilter(request, response);
            });
            outer.addMappingForUrlPatterns(null, false, "/*");
            new LimitFilter(limiter).register(servlets, "limit", "/*");
        };
        start(Limiter.builder(1).overLimit(KILL_OLD));
        var evicted = send("/hold");
        application.next();
        assertDone(send("/quick"));
        assertTurnedAway(evicted);
        assertThat(evicted.get().headers().allValues("Vary")).containsExactly("Origin", "Cookie");
    }

    @Test
    void anApplicationsFiltersShareTheBoundOnBlockedThreads() throws Exception {
        threads = 4;
        addFilter = servlets -> {
            for (String route : List.of("async", "quick")) {
                new LimitFilter(limiter, Refusal.retryAfter(Duration.ofSeconds(1)), 2)
                        .register(servlets, route, "/" + route);
            }
        };
        start(Limiter.builder(1));
        send("/async");
        Visit holder = application.next();
        var others = send(10, "/quick");
        eventually(() -> others.stream().filter(CompletableFuture::isDone).count() >= 8);
        holder.call.respond("done");
        awaitCounts(0, 0);
    }

    @Test
    void anOuterFilterThatThrowsAfterStartAsyncLeaksNoPlace() throws Exception {
        addFilter = servlets -> {
            FilterRegistration.Dynamic outer = servlets.addFilter("outer", (request, response, chain) -> {
                chain.doFilter(request, response);
                throw new ServletException("planted");
            });
            outer.setAsyncSupported(true);
            outer.addMappingForUrlPatterns(null, false, "/*");
            new LimitFilter(limiter).register(servlets, "limit", "/*");
        };
        start(Limiter.builder(1));
        send("/async");
        application.next();
        awaitCounts(0, 0);
    }

    @Test
    void withoutAsyncRequestsEveryThreadMayWait() throws Exception {
        addFilter = servlets -> new LimitFilter(limiter, Refusal.retryAfter(Duration.ofSeconds(1)), 2)
                .register(servlets, "limit", "/*");
        start(Limiter.builder(1));
        hold(1);
        send(10, "/quick");
        awaitCounts(1, 10);
    }

    @Test
    void initParametersMakeTheLimiterWhichEndsWithTheFilter() throws Exception {
        declare("limit=1;overLimit=Kill-Old;maxWaiting=5;maxWait=50ms;protectFor=10m;retryAfter=7s;name=orders");
        port = startServer();
        limiter = (Limiter) context.getServletContext().getAttribute("dev.parley.limit.Limiter.limit");
        Visit holder = hold(1).getFirst();

        assertThat(send("/quick").get().headers().firstValue("Retry-After")).contains("7");
        assertThat(holder.interrupts).hasValue(0);
        assertThat(limiter.overLimit()).isEqualTo(KILL_OLD);
        assertThat(limiter.name()).isEqualTo("orders");
        holder.release();
        awaitCounts(0, 0);
        context.stop();
        assertThatThrownBy(limiter::acquire).hasMessageContaining("closed");
    }

    @Test
    void aDeclaredFilterEndsAnEvictedAsyncStreamEarly() throws Exception {
        declare("limit=1;overLimit=kill_old");
        port = startServer();
        var stream = send("/async");
        application.next().call.write("part ");

        assertDone(send("/quick"));
        assertThat(stream.get().body()).isEqualTo("part ");
    }

    @Test
    void aBadSettingStopsTheApplicationFromStarting() throws Exception {
        declare("limit=many");
        startServer();
        assertThat(context.getState()).isNotEqualTo(LifecycleState.STARTED);
    }

    @ParameterizedTest
    @CsvSource({
        "overLimit=block, 'limit'': it needs a value'",
        "limit=many, 'limit'': ''many'' is not a whole number'",
        "limit=-1, 'limit'': ''-1'' is not a whole number'",
        "limit=2147483648, 'limit'': ''2147483648'' is not a whole number'",
        "limit=1;overLimit=kill-all, 'overLimit'': '",
        "limit=1;maxWaiting=1.5, 'maxWaiting'': ''1.5'''",
        "limit=1;maxWait=5, 'maxWait'': ''5'' is not a duration'",
        "limit=1;protectFor=soon, 'protectFor'': ''soon'''",
        "limit=1;retryAfter=-1s, 'retryAfter'': ''-1s'''",
        "limit=1;maxBlockedThreads=x, 'maxBlockedThreads'': ''x'''",
        "limit=1;maxwait=1s, 'maxwait'': there is no such setting'"
    })
    void aBadSettingIsNamed(String parameters, String complaint) {
        assertThatThrownBy(() -> new LimitFilter().init(new Config(parse(parameters))))
                .isInstanceOf(ServletException.class)
                .hasMessageContaining("Filter 'orders', init parameter '" + complaint);
    }

    @Test
    void settingsInCodeAndInParametersDoNotMix() {
        limiter = Limiter.builder(1).build();
        assertThatThrownBy(() -> new LimitFilter(limiter).init(new Config(parse("limit=2"))))
                .hasMessageContaining("remove its init parameters [limit]");
    }

    private void declare(String parameters) {
        addFilter = servlets -> {
            FilterRegistration.Dynamic filter = servlets.addFilter("limit", LimitFilter.class.getName());
            filter.setAsyncSupported(true);
            filter.setInitParameters(parse(parameters));
            filter.addMappingForUrlPatterns(null, true, "/*");
        };
    }

    private static Map<String, String> parse(String parameters) {
        Map<String, String> parsed = new HashMap<>();
        for (String parameter : parameters.split(";")) {
            parsed.put(parameter.split("=")[0], parameter.split("=")[1]);
        }
        return parsed;
    }

    private static void dispatch(Visit visit, String path) {
        ((ServletCall) visit.call).async.dispatch(path);
    }

    /** Goes async, and decides what comes next before it returns. */
    private static final class Detours extends HttpServlet {
        @Override
        protected void service(HttpServletRequest request, HttpServletResponse response)
                throws ServletException, IOException {
            if (request.getPathInfo().equals("/forward")) {
                request.getRequestDispatcher("/hold").forward(request, response);
                return;
            }
            AsyncContext async = request.startAsync();
            switch (request.getPathInfo()) {
                case "/dispatch" -> async.dispatch("/hold");
                case "/complete" -> async.complete();
                case "/timeout" -> async.setTimeout(1);
                default -> throw new ServletException("planted");
            }
        }
    }

    private record Config(Map<String, String> parameters) implements FilterConfig {
        @Override
        public String getFilterName() {
            return "orders";
        }

        @Override
        public ServletContext getServletContext() {
            throw new UnsupportedOperationException();
        }

        @Override
        public String getInitParameter(String name) {
            return parameters.get(name);
        }

        @Override
        public Enumeration<String> getInitParameterNames() {
            return Collections.enumeration(parameters.keySet());
        }
    }
}
