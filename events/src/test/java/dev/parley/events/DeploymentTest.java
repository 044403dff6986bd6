package dev.parley.events;

import static dev.parley.events.fixture.Conditions.assertCollected;
import static dev.parley.events.fixture.Conditions.eventually;
import static dev.parley.events.fixture.Running.platform;
import static dev.parley.events.fixture.Throwing.raise;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.fixture.Forked;
import dev.parley.events.io.IoEvents;
import dev.parley.events.task.Scope;
import dev.parley.events.task.Task;
import dev.parley.handler.Source;
import dev.parley.handler.Suspension;
import dev.parley.handler.host.Host;
import io.vavr.control.Option;
import io.vavr.match.annotation.Patterns;
import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.ref.WeakReference;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Parley as a guest: in an application that is undeployed, and in a modular build. */
class DeploymentTest {
    @ParameterizedTest
    @ValueSource(classes = {OnlySends.class, UsesEverything.class})
    void anUndeployedApplicationLeavesNoThreadAndIsNotKeptByAPooledOne(Class<?> application) throws Exception {
        assertThat(Forked.run(Container.class, List.of(), application.getName()))
                .isEqualTo("gone");
    }

    @ParameterizedTest
    @ValueSource(strings = {"dev.parley.handler", "dev.parley.events"})
    void aModuleCompilesAgainstWhatItsDependencyBringsIn(String module, @TempDir Path folder) throws Exception {
        List<Class<?>> brought = module.endsWith("handler")
                ? List.of(Suspension.class)
                : List.of(Suspension.class, Event.class, Option.class, Patterns.class);
        Path descriptor =
                Files.writeString(folder.resolve("module-info.java"), "module app { requires " + module + "; }");
        Path source = Files.writeString(
                folder.resolve("App.java"),
                "package app; class App { int one = dev.parley.handler.Suspension.suspend(\"one\", null); App() throws Exception {} }");
        String path = brought.stream()
                .map(type -> Path.of(URI.create(location(type).toString())).toString())
                .collect(Collectors.joining(File.pathSeparator));
        StringWriter errors = new StringWriter();
        PrintWriter out = new PrintWriter(errors);

        int status = ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(
                        out,
                        out,
                        "-Werror",
                        "-p",
                        path,
                        "-d",
                        folder.toString(),
                        descriptor.toString(),
                        source.toString());

        assertThat(status).as("%s", errors).isZero();
    }

    @Test
    void aThreadKeepsItsHandlerAndItsSourcesThoughNobodyHoldsThem() throws Exception {
        Callable<Boolean> collect = () -> {
            assertCollected(List.of(new WeakReference<>(new Object())), this);
            return true;
        };
        assertThat(platform(() -> Host.forbidParking("for good") != null && collect.call() && Suspension.handled())
                        .get())
                .isTrue();
        assertThat(platform(() -> Suspension.source("one", 0, () -> 1) != null
                                && collect.call()
                                && Suspension.poll() == 1)
                        .get())
                .isTrue();
    }

    private static URL location(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation();
    }

    public static final class OnlySends implements Callable<Object> {
        @Override
        public Object call() throws Exception {
            Channel.unbounded().send(1);
            return "sent";
        }
    }

    public static final class UsesEverything implements Callable<Object> {
        @Override
        public Object call() throws Exception {
            Pipe pipe = Pipe.open();
            try (Pipe.SourceChannel source = pipe.source();
                    Pipe.SinkChannel sink = pipe.sink();
                    Source own = Suspension.source("idle", 0, () -> 0);
                    Scope scope = Scope.cooperative()) {
                source.configureBlocking(false);
                scope.spawn(
                        "waiter",
                        Event.choose(
                                IoEvents.readable(source),
                                Event.death(Thread.currentThread()),
                                Event.timeout(ofMillis(5)))::sync);
                scope.join();
            }
            Task<Object> failed = Task.spawn("failed", () -> raise(new IllegalStateException()));
            Event.timeout(ofMillis(5)).syncAsync().get();
            return failed.doneEvent().sync().toString();
        }
    }

    /** Loads the application with a Parley of its own, runs it on a thread that lives on, and lets go of it. */
    static final class Container {
        public static void main(String[] arguments) throws Exception {
            WeakReference<?> loader = deploy(arguments[0]);
            assertCollected(List.of(loader), Thread.currentThread());
            eventually(
                    "Parley's threads end",
                    () -> Thread.getAllStackTraces().keySet().stream()
                            .noneMatch(thread -> thread.getName().startsWith("parley")));
            System.out.println("gone");
        }

        private static WeakReference<?> deploy(String application) throws Exception {
            URL[] jars = Stream.of(Suspension.class, Event.class, Option.class, Container.class)
                    .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                    .toArray(URL[]::new);
            try (URLClassLoader loader = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
                ((Callable<?>) loader.loadClass(application).getConstructor().newInstance()).call();
                return new WeakReference<>(loader);
            }
        }
    }
}
