package dev.parley.benchmarks.http;

import dev.parley.benchmarks.http.OpenLoop.Result;
import dev.parley.benchmarks.http.Overload.Row;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Draws the overload test as SVG. Several contenders behave alike, so each has a panel of its own. */
final class Chart {
    private static final int COLUMNS = 4;
    private static final int LEFT = 96;
    private static final int TOP = 64;
    private static final int PANEL_WIDTH = 222;
    private static final int PANEL_HEIGHT = 262;
    private static final int PLOT_WIDTH = 190;
    private static final int PLOT_HEIGHT = 84;
    private static final String GREY = "#57606a";

    private static final List<Measure> MEASURES = List.of(
            new Measure("goodput", "req/s", "#0969da", Service.CAPACITY, Result::goodput),
            new Measure("p99", "ms", "#bc4c00", OpenLoop.PATIENCE_MILLIS, Result::p99));

    private final StringBuilder svg = new StringBuilder();

    private record Measure(String name, String unit, String colour, int top, ToDoubleFunction<Result> value) {}

    private Chart() {}

    static String draw(List<Row> rows) {
        Chart chart = new Chart();
        int width = LEFT + COLUMNS * PANEL_WIDTH;
        int height = TOP + Math.ceilDiv(rows.size(), COLUMNS) * PANEL_HEIGHT;
        chart.add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d'"
                        + " font-family='Helvetica, Arial, sans-serif' font-size='12'>",
                width, height);
        chart.add("<rect width='%d' height='%d' fill='white'/>", width, height);
        chart.add(
                "<text x='12' y='24' font-size='16' font-weight='bold'>Goodput and p99 as load passes capacity</text>");
        String caption = "Load is in multiples of capacity (%d requests/s). Higher goodput and lower p99 are better."
                + " Clients give up at %d ms.";
        chart.text(12, 43, "start", GREY, caption.formatted(Service.CAPACITY, OpenLoop.PATIENCE_MILLIS));
        for (int i = 0; i < rows.size(); i++) {
            chart.panel(rows.get(i), LEFT + i % COLUMNS * PANEL_WIDTH, TOP + i / COLUMNS * PANEL_HEIGHT);
        }
        chart.add("</svg>");
        return chart.svg.toString();
    }

    private void panel(Row row, int left, int top) {
        add("<text x='%d' y='%d' font-weight='bold'>%s</text>", left, top + 14, row.name());
        int bottom = top + 6;
        for (Measure measure : MEASURES) {
            bottom += PLOT_HEIGHT + 22;
            plot(row, measure, left, bottom);
        }
        for (double load : List.of(0.5, 1.0, 2.0, 3.0, 4.0)) {
            text(x(left, load), bottom + 17, "middle", GREY, Overload.times(load));
        }
    }

    private void plot(Row row, Measure measure, int left, int bottom) {
        for (int half = 0; half <= 2; half++) {
            int y = bottom - half * PLOT_HEIGHT / 2;
            add("<line x1='%1$d' y1='%2$d' x2='%3$d' y2='%2$d' stroke='#d0d7de'/>", left, y, left + PLOT_WIDTH);
            if (left == LEFT) {
                text(left - 8, y + 4, "end", GREY, Integer.toString(half * measure.top() / 2));
            }
        }
        if (left == LEFT) {
            text(12, bottom - PLOT_HEIGHT / 2.0 - 3, "start", measure.colour(), measure.name());
            text(12, bottom - PLOT_HEIGHT / 2.0 + 12, "start", measure.colour(), measure.unit());
        }
        StringBuilder points = new StringBuilder();
        for (int i = 0; i < Overload.LOADS.size(); i++) {
            double value = measure.value().applyAsDouble(row.results().get(i));
            if (!Double.isNaN(value)) {
                double x = x(left, Overload.LOADS.get(i));
                double y = bottom - PLOT_HEIGHT * value / measure.top();
                points.append(String.format(Locale.ROOT, "%.1f,%.1f ", x, y));
                add("<circle cx='%.1f' cy='%.1f' r='2.5' fill='%s'/>", x, y, measure.colour());
            }
        }
        add("<polyline points='%s' fill='none' stroke='%s' stroke-width='2'/>", points, measure.colour());
    }

    private static double x(int left, double load) {
        double first = Overload.LOADS.getFirst();
        return left + PLOT_WIDTH * (load - first) / (Overload.LOADS.getLast() - first);
    }

    private void text(double x, double y, String anchor, String colour, String text) {
        add("<text x='%.1f' y='%.1f' text-anchor='%s' fill='%s'>%s</text>", x, y, anchor, colour, text);
    }

    private void add(String format, Object... arguments) {
        svg.append(String.format(Locale.ROOT, format, arguments)).append('\n');
    }
}
