package dev.parley.benchmarks.channels;

import java.util.List;
import java.util.Map;

/** The README's chart: a panel for each row, with bars as long as the throughput, scaled to that row's best. */
final class Chart {
    private static final int COLUMNS = 4;
    private static final int PANEL_WIDTH = 215;
    private static final int PANEL_HEIGHT = 112;
    private static final int MARGIN = 16;
    private static final int HEADING_HEIGHT = 68;
    private static final int LABEL_WIDTH = 44;
    private static final int LONGEST_BAR = 115;
    private static final int BAR_PITCH = 16;

    private Chart() {}

    static String of(Results results, List<Row> rows, String hardware) {
        int width = COLUMNS * PANEL_WIDTH + MARGIN;
        int height = HEADING_HEIGHT + Math.ceilDiv(rows.size(), COLUMNS) * PANEL_HEIGHT;
        StringBuilder svg = new StringBuilder("<svg xmlns='http://www.w3.org/2000/svg' role='img'"
                + " width='%d' height='%d' font-family='sans-serif' font-size='11' fill='#24292f'>\n"
                        .formatted(width, height));
        svg.append("<rect width='100%' height='100%' rx='6' fill='#fff'/>\n");
        svg.append(text(MARGIN, 24, 15, true, "Millions of messages a second (longer is better)"));
        svg.append(text(MARGIN, 41, 11, false, hardware));
        for (int i = 0; i < rows.size(); i++) {
            int x = MARGIN + i % COLUMNS * PANEL_WIDTH;
            int y = HEADING_HEIGHT + i / COLUMNS * PANEL_HEIGHT;
            svg.append(text(x, y, 13, true, rows.get(i).name()));
            bars(svg, x, y, results.of(rows.get(i)));
        }
        return svg.append("</svg>\n").toString();
    }

    private static void bars(StringBuilder svg, int x, int top, Map<Contender, Cell> cells) {
        double fastest = cells.values().stream().mapToDouble(Cell::nanos).min().orElse(1);
        int y = top;
        for (var entry : cells.entrySet()) {
            y += BAR_PITCH;
            boolean parley = entry.getKey() == Contender.PARLEY;
            double nanos = entry.getValue().nanos();
            int length = Math.max(1, (int) Math.round(LONGEST_BAR * fastest / nanos));
            svg.append(text(x, y, 11, parley, entry.getKey().title));
            svg.append("<rect x='%d' y='%d' width='%d' height='12' fill='%s'/>\n"
                    .formatted(x + LABEL_WIDTH, y - 10, length, parley ? "#0969da" : "#afb8c1"));
            svg.append(text(x + LABEL_WIDTH + length + 4, y, 11, parley, Report.number(1e3 / nanos)));
        }
    }

    private static String text(int x, int y, int size, boolean bold, String words) {
        String escaped = words.replace("&", "&amp;").replace("<", "&lt;");
        return "<text x='%d' y='%d' font-size='%d'%s>%s</text>\n"
                .formatted(x, y, size, bold ? " font-weight='bold'" : "", escaped);
    }
}
