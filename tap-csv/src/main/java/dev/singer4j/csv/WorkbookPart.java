package dev.singer4j.csv;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.input.ProxyInputStream;

/** Walks one of the XML files in a workbook. Namespaces are ignored, since the strict format has its own for the same names. */
final class WorkbookPart implements Closeable {
    /** The most text in a row. */
    static final int MAX_CHARS = 16 << 20;

    private static final int MAX_DEPTH = 100;
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
    private static final XMLInputFactory PARSERS = new InputFactoryImpl();

    static {
        PARSERS.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        PARSERS.setProperty(XMLInputFactory.IS_COALESCING, true);
        // Otherwise a text is parsed when it is asked for, and its faults are thrown as other exceptions.
        PARSERS.setProperty("com.ctc.wstx.lazyParsing", false);
    }

    /** A limit has been passed. The message completes "Line N of FILE ...". */
    static final class TooLarge extends RuntimeException {
        TooLarge(String message) {
            super(message);
        }

        static TooLarge row() {
            return new TooLarge(
                    "has over " + (MAX_CHARS >> 20) + " MiB of text, which is the limit for a row; shorten it");
        }
    }

    private final InputStream bytes;
    private final XMLStreamReader xml;
    private long bytesOfEvent;
    private int depth;

    WorkbookPart(InputStream bytes) throws XMLStreamException {
        this.bytes = bytes;
        // The parser holds a whole text or tag in memory, however long it is.
        xml = PARSERS.createXMLStreamReader(new ProxyInputStream(bytes) {
            @Override
            protected void afterRead(int count) {
                bytesOfEvent += count;
                if (bytesOfEvent > MAX_CHARS) {
                    throw TooLarge.row();
                }
            }
        });
    }

    private int advance() throws XMLStreamException {
        bytesOfEvent = 0;
        int event = xml.next();
        if (event == XMLStreamConstants.END_ELEMENT) {
            depth--;
        } else if (event == XMLStreamConstants.START_ELEMENT && ++depth > MAX_DEPTH) {
            throw new XMLStreamException("Elements nest too deeply");
        }
        return event;
    }

    /** The level of the element that has just been entered, which is 1 for the outermost. */
    int depth() {
        return depth;
    }

    /** Enters the next element at any level within the one at this depth. Returns false, having left that one, if there is none. */
    boolean nextWithin(int outer) throws XMLStreamException {
        while (depth >= outer && xml.hasNext()) {
            if (advance() == XMLStreamConstants.START_ELEMENT) {
                return true;
            }
        }
        return false;
    }

    /** As {@link #nextWithin}, for the next element of this name. */
    boolean nextWithin(int outer, String name) throws XMLStreamException {
        while (nextWithin(outer)) {
            if (name().equals(name)) {
                return true;
            }
        }
        return false;
    }

    String name() {
        return xml.getLocalName();
    }

    /** Empty if the element lacks it. */
    String attribute(String name) {
        for (int i = 0; i < xml.getAttributeCount(); i++) {
            if (xml.getAttributeLocalName(i).equals(name)) {
                return xml.getAttributeValue(i);
            }
        }
        return "";
    }

    /** Leaves the element, and returns its text. */
    String text() throws XMLStreamException {
        String text = "";
        StringBuilder pieces = null;
        for (int own = depth; depth >= own; ) {
            int event = advance();
            if (event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA) {
                if (text.isEmpty()) {
                    text = xml.getText();
                } else {
                    pieces = joined(pieces == null ? new StringBuilder(text) : pieces, xml.getText());
                }
            }
        }
        return unescaped(pieces == null ? text : pieces.toString());
    }

    /** Leaves an element whose text may come in runs of several styles, and returns it without its phonetic reading. */
    String richText() throws XMLStreamException {
        StringBuilder runs = new StringBuilder();
        for (int own = depth; nextWithin(own); ) {
            if (name().equals("t")) {
                joined(runs, text());
            } else if (name().equals("rPh")) {
                text();
            }
        }
        return runs.toString();
    }

    private static StringBuilder joined(StringBuilder text, String more) {
        if (text.length() + more.length() > MAX_CHARS) {
            throw TooLarge.row();
        }
        return text.append(more);
    }

    /** A character that XML cannot hold is written as _x000D_, and the underscore of such a spelling as _x005F_. */
    static String unescaped(String text) {
        return text.contains("_x")
                ? ESCAPE.matcher(text)
                        .replaceAll(escape ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))))
                : text;
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }
}
