package dev.singer4j.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class LayoutTest extends CsvTest {
    private static final List<String> PARTS =
            List.of("{'id':1,'item':'bolt','qty':4}", "{'id':2,'item':'nut','qty':5}");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id;item;qty\r\n1;bolt;4\r\n2;nut;5",
                "id\titem\tqty\r1\tbolt\t4\r2\tnut\t5\r",
                "\uFEFF\"id\"|\"item\"|\"qty\"\n1|bolt|4\n2|nut|5\n",
                "sep=:\nid:item:qty\n1:bolt:4\n2:nut:5\n",
                "Parts, by number\n\nid;item;qty\n1;bolt;4\n2;nut;5\n",
                "Parts list,,\nExported:,2026-03-01,\n,,\nid,item,qty\n1,bolt,4\n,,\n2,nut,5\n , ,\n",
                "\n\n id , item ,qty,,\n1,bolt,4,,,,\n\n2,nut,5\n",
                "Name,Ann,\nDept,Sales,\n,,\nid,item,qty\n1,bolt,4\n2,nut,5\n",
                ",,,\n,id,item,qty\n,1,bolt,4\n,2,nut,5\n",
                "id, item, qty\n1, \"bolt\", 4\n2,\"nut\", 5\n"
            })
    void aFileAsPeopleSaveItReadsLikeACleanOne(String text) {
        assertThat(read(text, "")).isEqualTo(PARTS);
    }

    @Test
    void eachGuessIsLoggedWithItsSetting() {
        read("Title\nid;at\n1;13/03/2026\n", "");
        assertThat(log).contains("';' as the 'delimiter'", "line 2 as the 'header_row'", "'date_order' dmy");
        assertThat(read("a,b\nc,d\ne;f\n1;2\n", "'delimiter':';','header_row':3"))
                .containsExactly("{'e':1,'f':2}");
    }

    @Test
    void decimalCommasAndStrayCharactersAreNotTakenForDelimiters() {
        assertThat(read("name;price, net\nA;1,5\nB;2,5\n", ""))
                .containsExactly("{'name':'A','price, net':1.5}", "{'name':'B','price, net':2.5}");
        assertThat(read("note\nplain\na;b\nmore\n", "")).hasSize(3);
        write("a.csv", "price\n1,5\n2,5\n");
        state = Json.object();
        assertFails("", "a.csv", "'delimiter'");
    }

    @Test
    void aTitleThatOutweighsItsTableDoesNotChooseTheDelimiter() {
        for (String title :
                List.of("Report\nMarch\n", "Sales, March\nBy region\nBy day\n", "a; b; c\nReport\nMarch\n")) {
            write("a.csv", title + "name\tqty\nbolt\t2\n");
            state = Json.object();
            assertFails("", "a.csv", "or the tab", "set 'delimiter'");
            assertThat(sync("'delimiter':'\\t'")).containsExactly("{'name':'bolt','qty':2}");
        }
    }

    @Test
    void aCellOfTwoLinesDoesNotCountTwiceForAnotherDelimiter() {
        assertThat(read("id;net;note\n1;1,5;\"two\nlines, quoted\"\n2;2,5;x\n", ""))
                .containsExactly("{'id':1,'net':1.5,'note':'two\\nlines, quoted'}", "{'id':2,'net':2.5,'note':'x'}");
    }

    @Test
    void commasInATitleAndInEveryRowDoNotHideTheDelimiter() {
        write("a.csv", "Sales, March\nDraft\nname;net, EUR\nbolt;1,5\n");
        assertFails("", "',' or ';'", "set 'delimiter'");
        assertThat(sync("'delimiter':';'")).containsExactly("{'name':'bolt','net, EUR':1.5}");
    }

    @Test
    void aPaddedTitleOverAHeaderOfYearsIsNotTakenForTheHeader() {
        write("a.csv", "Sales,,\n2025,2026,region\n1,2,north\n");
        assertFails("", "line 1 or line 2", "'header_row'");
        assertThat(sync("'header_row':2")).containsExactly("{'2025':1,'2026':2,'region':'north'}");
    }

    @Test
    void aFirstRowOfDataIsNotLostAsAHeader() {
        write("a.csv", "1,bolt\n2,nut\n");
        assertFails("", "Line 1", "'header' to false");
        assertThat(sync("'header':false"))
                .containsExactly("{'column_1':1,'column_2':'bolt'}", "{'column_1':2,'column_2':'nut'}");
        assertThat(read("region,2025,2026\nnorth,1,2\n", "")).containsExactly("{'region':'north','2025':1,'2026':2}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "email,\na@x,\nb@x,\nc@x,bounced\nd@x,\n",
                "name,2026-01-01,\nAnn,5,\nBob,absent,sick\nCy,7,\nDi,8,\n",
                "Name:,City:,\nA,Rome,\nB,Oslo,\nC,Bern,left\nD,Pune,\n",
                "id,\n1,a\n2,b\n3,c\n4,d\n"
            })
    void rowsAboveOneWithANoteAreNotATitle(String text) {
        assertThat(read(text, "")).hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "company\nAcme\nFoo, Inc\nBar\nBaz, Ltd\nQux\n",
                "name,email\n\nAnn,a@x,vip\nBob,b@x\nCy,c@x\n",
                "Sales,,\nsku,10,20\nA,1,2\nB,3,4\n",
                "Report,Sales\nRegion,North\n\nid,amount\n1,5\n2,6\n"
            })
    void aLayoutThatCannotBeToldIsRefused(String text) {
        write("a.csv", text);
        assertFails("", "a.csv", "'header_row'");
    }

    @Test
    void repeatedAndEmptyHeadersGetDistinctNames() {
        assertThat(read(",a,A,,a_2,\n0,1,2,3,4,5\n", ""))
                .containsExactly("{'column_1':0,'a':1,'A_3':2,'column_4':3,'a_2':4,'column_6':5}");
    }

    @Test
    void eachFileIsMappedByItsOwnHeaderInTheOrderOfTheirNumbers() {
        write("part10.csv", " ITEM ;Id;extra\nnut;2;x\n");
        write("part2.csv", "id,item\n1,bolt\n");
        write("~$open.xlsx", "lock");
        write("manifest.json", "{}");
        assertThat(sync("'keys':['ID']"))
                .containsExactly("{'id':1,'item':'bolt'}", "{'item':'nut','id':2,'extra':'x'}");
        assertThat(all("key_properties").get(0)).hasToString("[\"id\"]");
        write("part11.csv", "item\npin\n");
        assertFails("'keys':['id']", "part11.csv", "key column 'id'");
    }

    @Test
    void aGlobAndGzipAreRead() throws IOException {
        ByteArrayOutputStream gzipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(gzipped)) {
            out.write("id\tnote\n2\ta,b\n".getBytes(UTF_8));
        }
        write("in-1.txt", "id\n1\n");
        write("sub/in-2.tsv.gz", gzipped.toByteArray());
        write("sub/other.csv", "id\n9\n");
        assertThat(sync("'path':'**/in-*'")).containsExactly("{'id':1}", "{'id':2,'note':'a,b'}");
        write("sub/in-3.tsv.gz", Arrays.copyOf(gzipped.toByteArray(), 20));
        assertFails("'path':'**/in-*'", "in-3.tsv.gz");
        state = Json.object();
        assertFails("'path':'none-*.csv'", "matches no file");
    }

    @Test
    void theEncodingIsTheMarksOrTheSettingsAndIsNeverGuessed() {
        write("a.csv", "\uFEFFitem\ncrème\n".getBytes(Charset.forName("UTF-16LE")));
        assertThat(sync("'encoding':'latin-1'")).containsExactly("{'item':'crème'}");
        write("a.csv", ("item\n" + "plain\n".repeat(9000) + "5 €\n").getBytes(Charset.forName("windows-1252")));
        state = Json.object();
        assertFails("", "a.csv", "line 9002", "'encoding'");
        assertThat(all("record")).isEmpty();
        assertThat(sync("'encoding':'cp1252'")).last().isEqualTo("{'item':'5 €'}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void badRowsFailWithTheirLineOrAreSkippedAndCounted(String newline) {
        String good = "0,\"two" + newline + "lines\"" + newline;
        write(
                "a.csv",
                ("id,item\n" + good.replace(newline, "\n").repeat(3000)
                                + "1,\"open\n2,b\n3,c,surplus\n4,\"d\"\n5\n6,\"never closed\n7,e")
                        .replace("\n", newline));
        assertFails("", "a.csv", "line 6002", "quote", "'on_bad_row'");
        assertThat(sync("'on_bad_row':'skip'"))
                .hasSize(3004)
                .endsWith("{'id':2,'item':'b'}", "{'id':4,'item':'d'}", "{'id':5,'item':null}", "{'id':7,'item':'e'}");
        assertThat(log)
                .contains(
                        "line 6002 has a quote",
                        "line 6004 has 3 cells",
                        "line 6007 has a quote",
                        "Skipped 3 bad rows",
                        "Padded 1 short row");
    }

    @Test
    void theMeltanoTapsSettingsWork() {
        assertThat(
                        read(
                                "a|b\n`x\\`y`| 1\\|2\\\\\n",
                                "'delimiter':'|','quotechar':'`','escapechar':'\\\\','doublequote':false,'skipinitialspace':true,'strict':true,'keys':[],'encoding':'utf-8-sig'"))
                .containsExactly("{'a':'x`y','b':'1|2\\\\'}");
        assertThat(read("a\nx\n\ny\n", "'add_metadata_columns':true").get(1))
                .matches(
                        "\\{'a':'y','_sdc_source_file':'.*/a.csv','_sdc_source_file_mtime':'20.*Z','_sdc_source_lineno':2}");
    }

    @Test
    void jsonFilesAreReadWithNestedInference() {
        write("a.jsonl", "\uFEFF{\"id\":1,\"o\":{\"n\":1}}\r\n\r\n{\"id\":2,\"o\":{\"n\":1.50},\"l\":[true]}");
        write("b.json", "[\n{\"id\":3},\n{\"id\":4}\n]");
        assertThat(sync("'path':'*.json*'"))
                .containsExactly("{'id':1,'o':{'n':1}}", "{'id':2,'o':{'n':1.50},'l':[true]}", "{'id':3}", "{'id':4}");
        assertThat(all("schema"))
                .singleElement()
                .satisfies(schema -> assertThat(
                                schema.at("/properties/o/properties/n/type/0").asString())
                        .isEqualTo("number"));
        write("c.jsonl", "{\"id\":5}\n{\"id\":\n{\"id\":6}\n");
        assertFails("'path':'*.json*'", "c.jsonl", "line 2");
        assertThat(sync("'path':'*.json*','on_bad_row':'skip'")).containsExactly("{'id':5}", "{'id':6}");
    }

    @Test
    void theCatalogSelectsColumnsAndStaysIncremental() {
        write("a.csv", "id,secret\n1,x\n");
        assertThat(run("", "--discover")).isZero();
        ObjectNode catalog = (ObjectNode) messages.get(0);
        ((ObjectNode) catalog.at("/streams/0/metadata/2/metadata")).put("selected", false);
        String file = write("../catalog.json", Json.bytes(catalog)).toString();
        assertThat(sync("", "--catalog", file)).containsExactly("{'id':1}");
        write("b.csv", "id,secret,newer\n2,y,z\n");
        assertThat(sync("", "--catalog", file)).containsExactly("{'id':2}");
    }
}
