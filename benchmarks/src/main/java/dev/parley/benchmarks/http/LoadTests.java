package dev.parley.benchmarks.http;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The HTTP load tests. Server and load share this machine, and talk over loopback only. */
public final class LoadTests {
    private LoadTests() {}

    public static void main(String[] arguments) throws Exception {
        if (arguments.length == 2 && arguments[0].equals("overhead")) {
            Overhead.report(Integer.parseInt(arguments[1]));
        } else if (arguments.length == 2 && arguments[0].equals("overload")) {
            List<Overload.Row> rows = Overload.report();
            Files.writeString(Path.of(arguments[1]), Chart.draw(rows));
        } else {
            System.err.println("Usage: LoadTests overhead SECONDS | LoadTests overload CHART.svg");
            System.exit(2);
        }
    }
}
