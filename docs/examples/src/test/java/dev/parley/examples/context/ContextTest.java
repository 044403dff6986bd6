package dev.parley.examples.context;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.task.Task;
import dev.parley.handler.ContextHook;
import dev.parley.limit.Limiter;
import dev.parley.limit.Permit;
import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ContextSnapshotFactory;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The manual's lines for Micrometer and OpenTelemetry, against those libraries. */
class ContextTest {
    private static final ThreadLocal<String> USER = new ThreadLocal<>();
    private static final ContextKey<String> KEY = ContextKey.named("user");

    @Test
    void micrometer() throws Exception {
        ContextRegistry.getInstance().registerThreadLocalAccessor("user", USER);
        var snapshots = ContextSnapshotFactory.builder().clearMissing(true).build();
        ContextHook hook = ContextHook.install(task -> snapshots.captureAll().wrap(task));
        try (hook) {
            assertFollows(USER::get, name -> {
                USER.set(name);
                return USER::remove;
            });
        } finally {
            ContextRegistry.getInstance().removeThreadLocalAccessor("user");
        }
    }

    @Test
    void openTelemetry() throws Exception {
        ContextHook hook = ContextHook.install(task -> Context.current().wrap(task));
        try (hook) {
            assertFollows(
                    () -> Context.current().get(KEY),
                    name -> Context.root().with(KEY, name).makeCurrent());
        }
    }

    /** Queued work sees its own caller, or nobody, and never whoever frees its place. */
    private static void assertFollows(Supplier<String> user, Function<String, AutoCloseable> logIn) throws Exception {
        Limiter limiter = Limiter.of(1);
        Callable<CompletableFuture<String>> work = () -> CompletableFuture.completedFuture(user.get());
        Permit held = limiter.acquire();
        CompletableFuture<String> anonymous = limiter.callAsync(work);
        CompletableFuture<String> alices;
        try (AutoCloseable alice = logIn.apply("alice")) {
            alices = limiter.callAsync(work);
            assertThat(Task.spawn("task", user::get).join()).isEqualTo("alice");
        }
        try (AutoCloseable bob = logIn.apply("bob")) {
            held.close();
            assertThat(user.get()).isEqualTo("bob");
        }
        assertThat(anonymous.get()).isNull();
        assertThat(alices.get()).isEqualTo("alice");
    }
}
