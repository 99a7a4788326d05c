package dev.singer4j.csv;

import dev.singer4j.internal.BoundedInput;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** What the sheets of an .xlsx file have in common: their list, the formats of their cells, and their shared texts. */
final class WorkbookFile implements Closeable {
    private static final long MOST_TO_HOLD = Runtime.getRuntime().maxMemory() / 3;

    /** What a text takes in memory besides its characters. */
    private static final int TEXT_BYTES = 48;

    record Sheet(String name, boolean visible, String part) {}

    private record Link(String type, String part) {}

    final List<Sheet> sheets = new ArrayList<>();

    private final ZipFile zip;
    private final Map<String, ZipArchiveEntry> parts = new HashMap<>();
    private final List<CellFormat> formats = new ArrayList<>();
    private final List<String> sharedTexts = new ArrayList<>();
    private @Nullable WorkbookPart unreadTexts;
    private boolean countsFrom1904;
    private boolean asksForRecalculation;
    private long held;

    private WorkbookFile(ZipFile zip) {
        this.zip = zip;
    }

    static WorkbookFile open(DataFile file) throws IOException, XMLStreamException {
        SeekableByteChannel bytes = channel(file);
        try {
            WorkbookFile workbook = new WorkbookFile(
                    ZipFile.builder().setSeekableByteChannel(bytes).get());
            workbook.readContents();
            return workbook;
        } catch (IOException | XMLStreamException | RuntimeException e) {
            bytes.close();
            throw e;
        }
    }

    private static SeekableByteChannel channel(DataFile file) throws IOException {
        Optional<Path> onDisk = file.stored().onDisk();
        if (onDisk.isPresent() && !file.stored().path().toLowerCase(Locale.ROOT).endsWith(".gz")) {
            return Files.newByteChannel(onDisk.get());
        }
        try (var in = file.bytes()) {
            return new SeekableInMemoryByteChannel(BoundedInput.read(in, (int) Math.min(MOST_TO_HOLD - 1, 1 << 30))
                    .orElseThrow(WorkbookFile::tooLargeToHold));
        }
    }

    private void readContents() throws IOException, XMLStreamException {
        zip.getEntries().asIterator().forEachRemaining(entry -> parts.put(partName(entry.getName()), entry));
        String main = partOfType(linksOf(""), "officeDocument", "xl/workbook.xml");
        Map<String, Link> links = linksOf(main);
        try (WorkbookPart xml = read(main)) {
            while (xml.nextWithin(0)) {
                switch (xml.name()) {
                    case "workbookPr" -> countsFrom1904 |= isTrue(xml.attribute("date1904"));
                    case "calcPr" -> asksForRecalculation = isTrue(xml.attribute("fullCalcOnLoad"));
                    case "sheet" -> addSheet(xml, links.get(xml.attribute("id")));
                    default -> {}
                }
            }
        }
        String styles = partOfType(links, "styles", "xl/styles.xml");
        if (parts.containsKey(styles)) {
            readFormats(styles);
        }
        String texts = partOfType(links, "sharedStrings", "xl/sharedstrings.xml");
        unreadTexts = parts.containsKey(texts) ? read(texts) : null;
    }

    static boolean isTrue(String flag) {
        return flag.equals("1") || flag.equalsIgnoreCase("true");
    }

    /** A sheet that is only a chart has no rows. One without a link is kept, to fail if it is the one to read. */
    private void addSheet(WorkbookPart xml, @Nullable Link link) {
        if (link == null || !link.type().endsWith("/chartsheet")) {
            sheets.add(new Sheet(
                    hold(WorkbookPart.unescaped(xml.attribute("name"))),
                    !xml.attribute("state").matches("hidden|veryHidden"),
                    link == null ? "" : link.part()));
        }
    }

    /** Writers differ in the case and slashes of these names. */
    private static String partName(String path) {
        String plain = FilenameUtils.normalize(path.replaceFirst("^[/\\\\]+", ""), true);
        return plain == null ? "" : plain.toLowerCase(Locale.ROOT);
    }

    /** The parts that one refers to, by the ids that it knows them by. */
    private Map<String, Link> linksOf(String part) throws IOException, XMLStreamException {
        String folder = FilenameUtils.getPath(part);
        String list = folder + "_rels/" + FilenameUtils.getName(part) + ".rels";
        Map<String, Link> links = new HashMap<>();
        if (parts.containsKey(list)) {
            try (WorkbookPart xml = read(list)) {
                while (xml.nextWithin(0, "Relationship")) {
                    String target = xml.attribute("Target");
                    links.put(
                            hold(xml.attribute("Id")),
                            new Link(
                                    hold(xml.attribute("Type")),
                                    hold(partName(target.startsWith("/") ? target : folder + target))));
                }
            }
        }
        return links;
    }

    private static String partOfType(Map<String, Link> links, String type, String usual) {
        return links.values().stream()
                .filter(link -> link.type().endsWith("/" + type))
                .map(Link::part)
                .findFirst()
                .orElse(usual);
    }

    WorkbookPart read(String part) throws IOException, XMLStreamException {
        ZipArchiveEntry entry = parts.get(part);
        if (entry == null) {
            throw new NoSuchFileException(part);
        }
        return new WorkbookPart(zip.getInputStream(entry));
    }

    private void readFormats(String part) throws IOException, XMLStreamException {
        Map<String, CellFormat> byId = new HashMap<>();
        try (WorkbookPart xml = read(part)) {
            while (xml.nextWithin(0)) {
                int list = xml.depth();
                if (xml.name().equals("numFmts")) {
                    while (xml.nextWithin(list, "numFmt")) {
                        byId.put(hold(xml.attribute("numFmtId")), CellFormat.of(xml.attribute("formatCode")));
                    }
                } else if (xml.name().equals("cellXfs")) {
                    while (xml.nextWithin(list, "xf")) {
                        formats.add(byId.computeIfAbsent(hold(xml.attribute("numFmtId")), CellFormat::builtIn));
                    }
                }
            }
        }
    }

    /** The format of a cell's style, which the workbook may lack. */
    CellFormat format(int style) {
        return style >= 0 && style < formats.size() ? formats.get(style) : CellFormat.GENERAL;
    }

    /** Null if there is none. The texts are read only as far as they are asked for, so the first rows come quickly. */
    @Nullable
    String sharedText(int index) throws XMLStreamException {
        while (index >= sharedTexts.size() && unreadTexts != null && unreadTexts.nextWithin(0, "si")) {
            sharedTexts.add(hold(unreadTexts.richText()));
        }
        return index >= 0 && index < sharedTexts.size() ? sharedTexts.get(index) : null;
    }

    private String hold(String text) {
        held += TEXT_BYTES + (long) text.length() * (isLatin1(text) ? 1 : 2);
        if (held > MOST_TO_HOLD) {
            throw tooLargeToHold();
        }
        return text;
    }

    private static boolean isLatin1(String text) {
        int bits = 0;
        for (int i = 0; i < text.length(); i++) {
            bits |= text.charAt(i);
        }
        return bits <= 0xFF;
    }

    private static WorkbookPart.TooLarge tooLargeToHold() {
        return new WorkbookPart.TooLarge("needs over " + (MOST_TO_HOLD >> 20)
                + " MiB of the workbook's shared texts and other parts in memory, and the limit is a third of the heap;"
                + " save the sheet as CSV, or raise -Xmx in SINGER_JAVA_OPTS");
    }

    boolean countsFrom1904() {
        return countsFrom1904;
    }

    /** Whether its writer says that the results of formulas are yet to be worked out. */
    boolean asksForRecalculation() {
        return asksForRecalculation;
    }

    @Override
    public void close() throws IOException {
        try (zip) {
            if (unreadTexts != null) {
                unreadTexts.close();
            }
        }
    }
}
