package dev.parley.limit.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** The application as a servlet. */
public final class ApplicationServlet extends HttpServlet {
    private final transient Application application;

    public ApplicationServlet(Application application) {
        this.application = application;
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        application.handle(new ServletCall(request, response));
    }

    /** A request, whose async context a test may dispatch. */
    public static final class ServletCall implements Call {
        private final HttpServletRequest request;
        private final HttpServletResponse response;
        private final String path;
        public volatile AsyncContext async;

        ServletCall(HttpServletRequest request, HttpServletResponse response) {
            this.request = request;
            this.response = response;
            this.path = request.getRequestURI();
        }

        @Override
        public String path() {
            return path;
        }

        @Override
        public String body() throws IOException {
            return new String(request.getInputStream().readAllBytes(), UTF_8);
        }

        @Override
        public void header(String name, String value) {
            response.setHeader(name, value);
        }

        @Override
        public void defer() {
            async = request.startAsync();
        }

        @Override
        public void write(String text) throws IOException {
            response.getOutputStream().write(text.getBytes(UTF_8));
            response.flushBuffer();
        }

        @Override
        public void finish() {
            if (async != null) {
                async.complete();
            }
        }
    }
}
