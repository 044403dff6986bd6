package dev.parley.benchmarks.adaptive;

import dev.parley.benchmarks.adaptive.Play.Result;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Draws Parley's limit beside the workers that there are, as SVG, with a panel for each scene. */
final class Chart {
    private static final int LEFT = 50;
    private static final int WIDTH = 750;
    private static final int HEIGHT = 150;
    private static final int PANEL = HEIGHT + 70;

    private Chart() {}

    static String draw(List<Scene> scenes, long seed) {
        StringBuilder svg = new StringBuilder("""
                <svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d' \
                font-family='Helvetica, Arial, sans-serif' font-size='12'>
                <rect width='%1$d' height='%2$d' fill='white'/>
                """.formatted(LEFT + WIDTH + 20, scenes.size() * PANEL));
        for (int i = 0; i < scenes.size(); i++) {
            svg.append(panel(scenes.get(i), new Play(scenes.get(i), seed).against(Contender.PARLEY), i * PANEL + 36));
        }
        return svg.append("</svg>\n").toString();
    }

    private static String panel(Scene scene, Result result, int top) {
        int most = IntStream.concat(IntStream.of(result.limits()), IntStream.of(result.capacities()))
                .max()
                .orElseThrow();
        return """
                <g transform='translate(%1$d %2$d)' fill='#57606a'>
                <text y='-14' font-weight='bold' fill='black'>%3$s</text>
                <text x='%4$d' y='-14' text-anchor='end'><tspan fill='#0969da'>limit</tspan> and \
                <tspan fill='#bc4c00'>workers</tspan></text>
                <path d='M0 0V%5$dH%4$d' fill='none' stroke='#d0d7de'/>
                <text x='-6' y='4' text-anchor='end'>%6$d</text>
                <text x='-6' y='%5$d' text-anchor='end'>0</text>
                <text x='%4$d' y='%5$d' dy='16' text-anchor='end'>%7$d service times</text>
                <polyline points='%8$s' fill='none' stroke='#bc4c00' stroke-width='2'/>
                <polyline points='%9$s' fill='none' stroke='#0969da' stroke-width='1.5'/>
                </g>
                """.formatted(
                        LEFT,
                        top,
                        scene.title,
                        WIDTH,
                        HEIGHT,
                        most,
                        Scene.LENGTH,
                        points(result.capacities(), most),
                        points(result.limits(), most));
    }

    /** Leaves out the points inside a level stretch. */
    private static String points(int[] values, int most) {
        return IntStream.range(0, values.length)
                .filter(i ->
                        i == 0 || i == values.length - 1 || values[i] != values[i - 1] || values[i] != values[i + 1])
                .mapToObj(i -> i * WIDTH / values.length + "," + (HEIGHT - values[i] * HEIGHT / most))
                .collect(Collectors.joining(" "));
    }
}
