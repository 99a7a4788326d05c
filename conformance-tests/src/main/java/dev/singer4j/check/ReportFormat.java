package dev.singer4j.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import dev.singer4j.protocol.Json;
import java.io.InputStreamReader;
import java.io.StringWriter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The ways to write a report. */
enum ReportFormat {
    TEXT,
    JSON,
    JUNIT,
    HTML;

    static Optional<ReportFormat> named(String word) {
        String name = word.toUpperCase(Locale.ROOT).replace("XML", "JUNIT").replace("TXT", "TEXT");
        return Stream.of(values()).filter(format -> format.name().equals(name)).findFirst();
    }

    String render(Report report) {
        return switch (this) {
            case TEXT -> text(report);
            case JSON -> json(report).toPrettyString();
            case JUNIT -> junit(report);
            case HTML -> html(report);
        };
    }

    private static List<Report.Outcome> worstFirst(Report report) {
        return report.outcomes().stream()
                .sorted(Comparator.comparing(Report.Outcome::status))
                .toList();
    }

    /** The worst comes last, where a terminal shows it. */
    private static String text(Report report) {
        StringBuilder text = new StringBuilder();
        report.outcomes().stream()
                .sorted(Comparator.comparing(Report.Outcome::status).reversed())
                .forEach(outcome -> {
                    boolean brief = outcome.findings().isEmpty();
                    text.append("%s%-8s %-19s %s"
                            .formatted(
                                    brief ? "" : "\n",
                                    outcome.status().word(),
                                    outcome.id(),
                                    outcome.status() == Report.Status.SKIPPED ? outcome.note() : outcome.title()));
                    text.append('\n')
                            .append(
                                    outcome.status() == Report.Status.SKIPPED
                                            ? ""
                                            : outcome.details().indent(9));
                });
        return text + "\n" + report.subject() + ": " + report.summary();
    }

    private static ObjectNode json(Report report) {
        ObjectNode json = Json.object()
                .put("subject", report.subject())
                .put("passed", report.passed())
                .put("strict", report.strict())
                .put("summary", report.summary());
        ArrayNode rules = json.putArray("rules");
        for (Report.Outcome outcome : worstFirst(report)) {
            ArrayNode findings = rules.addObject()
                    .put("id", outcome.id())
                    .put("title", outcome.title())
                    .put("status", outcome.status().word())
                    .put("count", outcome.count())
                    .put("note", outcome.note())
                    .putArray("findings");
            outcome.findings()
                    .forEach(finding -> findings.addObject()
                            .put("rule", outcome.id())
                            .put("level", finding.level().word())
                            .put("place", finding.place())
                            .put("evidence", finding.evidence())
                            .put("remedy", outcome.remedy()));
        }
        return json;
    }

    private static String junit(Report report) {
        StringWriter text = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            xml.writeStartDocument("UTF-8", "1.0");
            xml.writeStartElement("testsuite");
            xml.writeAttribute("name", "singer-check " + report.subject());
            xml.writeAttribute("tests", String.valueOf(report.outcomes().size()));
            xml.writeAttribute(
                    "failures",
                    String.valueOf(
                            report.outcomes().stream().filter(report::fails).count()));
            xml.writeAttribute("errors", "0");
            xml.writeAttribute(
                    "skipped",
                    String.valueOf(report.count(Report.Status.SKIPPED) + report.count(Report.Status.WAIVED)));
            for (Report.Outcome outcome : report.outcomes()) {
                boolean skipped = outcome.status() == Report.Status.SKIPPED || outcome.status() == Report.Status.WAIVED;
                xml.writeCharacters("\n");
                xml.writeStartElement("testcase");
                xml.writeAttribute("classname", "singer-check");
                xml.writeAttribute("name", outcome.id());
                xml.writeStartElement(report.fails(outcome) ? "failure" : skipped ? "skipped" : "system-out");
                if (report.fails(outcome) || skipped) {
                    xml.writeAttribute("message", outcome.status().word() + ": " + outcome.title());
                }
                xml.writeCharacters(outcome.details());
                xml.writeEndElement();
                xml.writeEndElement();
            }
            xml.writeEndDocument();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
        return text.toString();
    }

    private static String html(Report report) {
        Map<String, Object> page = Map.of(
                "subject",
                report.subject(),
                "summary",
                report.summary(),
                "verdict",
                report.passed() ? "passed" : "error",
                "rules",
                worstFirst(report).stream()
                        .map(outcome -> Map.of(
                                "id",
                                outcome.id(),
                                "title",
                                outcome.title(),
                                "status",
                                outcome.status().word(),
                                "details",
                                outcome.details().lines().toList()))
                        .toList());
        return Mustache.compiler()
                .compile(new InputStreamReader(
                        requireNonNull(ReportFormat.class.getResourceAsStream("report.html")), UTF_8))
                .execute(page);
    }
}
