package dev.parley.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.events.Event;
import dev.parley.events.task.Task;
import dev.parley.limit.OverLimit;
import java.io.IOException;
import java.io.PrintStream;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.List;

/** Shows the three policies on a real HTTP server. With {@code --serve} it then keeps serving. */
public final class Demo {
    private static final Duration WORK = Duration.ofMillis(600);

    private Demo() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        boolean serve = List.of(arguments).equals(List.of("--serve"));
        if (!serve && arguments.length > 0) {
            System.err.println("The demo's only option is --serve, but it was given " + String.join(" ", arguments));
            System.exit(2);
        }
        run(System.out, serve);
    }

    /** Draws the timeline and, if asked to serve, goes on until interrupted. */
    static void run(PrintStream out, boolean serve) throws IOException, InterruptedException {
        try (HttpClient client = newClient()) {
            // A first burst, unseen, so that loading classes does not show on the timeline.
            try (DemoServer rehearsal = new DemoServer(() -> Task.sleep(Burst.GAP.multipliedBy(3)))) {
                draw(new PrintStream(PrintStream.nullOutputStream(), false, UTF_8), Burst.send(rehearsal, client));
            }
            try (DemoServer server = new DemoServer(() -> Task.sleep(WORK))) {
                draw(out, Burst.send(server, client));
                if (serve) {
                    invite(out, server);
                    Event.never().sync();
                }
                out.println("To keep the server up for curl: mvn -q -Pdemo -Ddemo.args=--serve");
            }
        }
    }

    static HttpClient newClient() {
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build();
    }

    private static void draw(PrintStream out, Burst burst) throws InterruptedException {
        out.printf(
                "%nA real HTTP server. Each slow route takes %d ms, has room for %d requests, and is sent %d.%n",
                WORK.toMillis(), DemoServer.LIMIT, Burst.REQUESTS);
        out.println("One line is one request:   .... waiting   #### running   x turned away");
        for (OverLimit policy : OverLimit.values()) {
            draw(out, policy + ": " + meaning(policy), burst.bars(DemoServer.route(policy)));
        }
        draw(out, "No limit: a file is served at once, while the slow routes are full", burst.bars(DemoServer.FILE));
        out.printf("%n     %s%n%n", Bar.axis(2));
    }

    private static void draw(PrintStream out, String heading, List<Bar> bars) {
        out.printf("%n%s%n", heading);
        for (int i = 0; i < bars.size(); i++) {
            out.printf("  %d  %s%n", i + 1, bars.get(i).draw());
        }
    }

    private static String meaning(OverLimit policy) {
        return switch (policy) {
            case BLOCK -> "newcomers wait their turn";
            case KILL_NEW -> "newcomers are refused at once";
            case KILL_OLD -> "the oldest request is stopped to make room";
        };
    }

    private static void invite(PrintStream out, DemoServer server) {
        out.println("Serving until Ctrl-C. In another terminal, send four requests at once to any route:");
        out.println();
        for (OverLimit policy : OverLimit.values()) {
            out.printf("  for i in 1 2 3 4; do curl -s %s & done; wait%n", server.uri(DemoServer.route(policy)));
        }
        out.printf("  curl %s%n", server.uri(DemoServer.FILE));
    }
}
