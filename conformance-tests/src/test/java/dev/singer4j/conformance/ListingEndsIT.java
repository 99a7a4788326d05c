package dev.singer4j.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A listing ends only on a sign that it has, and on any such sign. */
class ListingEndsIT {
    private static final String CURSOR = "'paginator':{'type':'cursor','cursor_path':'token'";
    private static final Map<String, String> ENDPOINTS = Map.of(
            "none", "",
            "data", "'data_selector':'data'",
            "deep", "'data_selector':'hits.hits'",
            "token", "'data_selector':'data'," + CURSOR + "}",
            "guess", CURSOR + "}",
            "flag", "'data_selector':'data'," + CURSOR + ",'has_more_path':'again'}",
            "total", "'data_selector':'data'," + CURSOR + ",'total_path':'all'}",
            "pages", "'data_selector':'data','paginator':{'type':'page_number','steady':true}",
            "link", "'data_selector':'data','paginator':'json_link'");

    @AutoClose
    private final ScriptedApi api = new ScriptedApi();

    @TempDir
    Path folder;

    /** In the answers, which {@code ;} parts, {@code #1} is a list with the record of that id. */
    private Result read(String endpoint, String answers) {
        api.answerInTurn(answers.replaceAll("#(\\d)", "'data':[{'id':$1}]").split(";"));
        return api.read(
                folder,
                "",
                "{'name':'items','primary_key':'id','snapshot':true,'endpoint':{"
                        + ENDPOINTS.getOrDefault(endpoint, endpoint) + "}}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            flag  | {#1,'again':true,'token':'a'}; {}                                  | no true or false at 'again'
            flag  | {#1,'again':true,'token':'a'}; 204                                 | no true or false at 'again'
            flag  | {#1,'again':true,'token':'a'}; {#2}                                | no true or false at 'again'
            flag  | {}                                                                 | no true or false at 'again'
            flag  | {#1,'again':true,'token':'a'}; {'data':[],'again':true,'token':'a'} | 'again' is true
            token | {#1,'has_more':true,'token':'a'}; {}                               | on the page before it
            token | {#1,'total':3,'token':'a'}; {}                                     | 1 of 3
            token | {#1,'total':3,'token':'a'}; {'data':[],'total':0}                  | 1 of 3
            token | {#1,'total':3,'token':'a'}; {#2}                                   | 2 of 3
            total | {#1,'all':3,'token':'a'}; {#2}                                     | 2 of 3
            total | {#1}                                                               | no number at 'all'
            pages | {#1,'pages':2}; {}                                                 | 2 pages
            pages | {#1,'total_pages':4}; {'data':[],'total_pages':4}                  | 4 pages
            token | {#1,'token':'a'}; {'message':'Slow down'}                          | may be an error
            token | {#1,'code':0,'token':'a'}; {'code':7001,'data':null}               | may be an error
            data  | {'data':null,'message':'Down for maintenance'}                     | may be an error
            data  | {'items':[{'id':1}],'has_more':false}                              | no records at 'data'
            data  | {'data':[],'errorMessage':'No such view'}                          | No such view
            data  | {'data':[],'message':'Service temporarily unavailable'}            | may be an error
            data  | {'data':[],'errcode':40014}                                        | 40014
            data  | {'data':[],'Success':false}                                        | with an error
            data  | {'data':[],'meta':{'code':500}}                                    | with an error
            data  | {'data':[],'status':'REQUEST_DENIED'}                              | REQUEST_DENIED
            data  | 202 {}                                                             | HTTP 202
            data  | {'data':[],'status':'processing'}                                  | unfinished
            data  | {#1,'incomplete_results':true}                                     | unfinished
            deep  | {'hits':{'hits':[{'id':1}]},'_shards':{'failed':1}}                | unfinished
            deep  | {'hits':{'hits':[{'id':1}],'total':{'value':1,'relation':'gte'}}}  | 1 of 2
            link  | {#1,'next':{'page':2}}                                             | other than a link
            none  | 206 [{'id':1}]                                                     | Partial Content
            none  | 206 <Content-Range=items 0-0/5> [{'id':1}]                         | 1 of 5
            none  | <X-WP-TotalPages=3> [{'id':1}]                                     | 3 pages
            none  | <X-Total=3> [{'id':1}]                                             | 1 of 3
            none  | <x-ms-continuation=abc> [{'id':1}]                                 | x-ms-continuation
            none  | <X-Shop-Next-Cursor=abc> [{'id':1}]                                | x-shop-next-cursor
            none  | <X-Has-More=true> [{'id':1}]                                       | x-has-more
            none  | <X-Pagination={'TotalPages':2}> [{'id':1}]                         | 2 pages
            none  | {#1,'additional_data':{'pagination':{'more_items_in_collection':true}}} | more_items_in_collection
            none  | {#1,'a':{'b':{'c':{'nextStart':7}}}}                               | a.b.c.nextStart
            none  | {#1,'result_info':{'page':1,'per_page':5,'total_pages':2}}         | 2 pages
            none  | {#1,'window':{'offset':0,'limit':1}}                               | page size
            none  | {#1,'isLast':false}                                                | isLast
            none  | {#1,'done':false}                                                  | done
            none  | {#1,'IsTruncated':true}                                            | IsTruncated
            none  | {#1,'LastEvaluatedKey':{'k':{'S':'a'}}}                            | LastEvaluatedKey
            none  | {#1,'scroll_id':'abc'}                                             | scroll_id
            none  | {#1,'nbHits':2}                                                    | 1 of 2
            none  | {#1,'@odata.count':'2'}                                            | 1 of 2
            none  | {#1,'forward':'/items?page=2'}                                     | forward
            """)
    void anEndWithoutEvidenceFailsTheRun(String endpoint, String answers, String cause) {
        assertThat(read(endpoint, answers).failedNaming(cause).out()).doesNotContain("finished");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            token | {#1,'token':5}; {#2,'token':0}                                     | 2
            token | {#1,'token':'5','next_cursor':'5'}; {#2,'token':'0','next_cursor':'0'} | 2
            token | {#1,'token':0,'has_more':true}; {#2,'has_more':false}              | 2
            token | {#1,'token':'a'}; {'data':[],'token':'a'}                          | 1
            token | {#1,'token':'a'}; {'token':'a'}                                    | 1
            token | {#1,'token':'a','kind':'list','status':'ok'}; {'kind':'list','status':'ok'} | 1
            guess | {#1,'token':'a'}; {'has_more':false}                               | 1
            token | {#1,'token':'a'}; {}                                               | 1
            token | {#1,'token':'a'}; 204                                              | 1
            token | {'token':'a'}; {#1}                                                | 1
            token | {#1,'token':{'after':1}}; {#2}                                     | 2
            token | {#1,'total':2,'token':'a'}; {#2,'total':3}                         | 2
            flag  | {#1,'again':'true','token':'a'}; {'again':false,'token':null}      | 1
            flag  | 204                                                                | 0
            data  | {'total':0}                                                        | 0
            data  | {'data':null}                                                      | 0
            data  | {'data':[],'message':'Request processed'}                          | 0
            data  | {#1,'total':1234,'currency':'EUR'}                                 | 1
            data  | {#1,'recordsTotal':57,'recordsFiltered':1}                         | 1
            'data_selector':'r.*' | {'r':{'uids':['1'],'1':{'a':7}}}                   | 1
            'data_selector':'r.*' | {'r':{'1':1.1,'2':0.9}}                            | 2
            data  | 202; {#1}                                                          | 1
            data  | {#1,'errcode':0,'errmsg':'ok','code':200,'timed_out':false}        | 1
            data  | {#1,'links':[{'rel':'next','href':'/items?cursor=a'}]}; {#2}       | 2
            data  | {#1,'id':7,'status':'pending','item_count':9}                      | 1
            none  | 206 <Content-Range=0-0/1> [{'id':1}]                               | 1
            none  | <X-RateLimit-Total=50> <X-Total-Time=9> <X-Nextjs-Cache=HIT> [{'id':1}] | 1
            none  | {'data':[{'id':1,'next':'b','count':9,'has_more':true,'total':5}]} | 1
            none  | {#1,'owner':{'count':9,'next':'x'},'rate_limit':{'total':9}}       | 1
            none  | {#1,'nextSyncToken':'a','next_run':'soon','has_previous':true}     | 1
            none  | {#1,'after_cursor':'a','end_of_stream':true}                       | 1
            none  | {#1,'href':'/items?offset=0&limit=20','paging':{'next':null}}      | 1
            none  | {#1,'facets':{'color':{'buckets':[{'k':1}],'has_more':true}}}      | 1
            """)
    void anOrdinaryEndFinishesTheStream(String endpoint, String answers, int rows) {
        Result result = read(endpoint, answers);
        assertThat(ScriptedApi.ids(result))
                .isEqualTo(IntStream.rangeClosed(1, rows).boxed().toList());
        assertThat(result.out()).contains("finished").doesNotContain("incomplete");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            data                                                         | {}
            'params':{'per_page':1}                                      | {#1}
            'response_actions':[{'status_code':202,'action':'accept'}]   | 202 []
            'response_actions':[{'status_code':500,'action':'accept'}]   | 500 {'data':[]}
            'response_actions':[{'content':'partial','action':'accept'}] | {#1,'partial':true}
            """)
    void aDoubtfulEndIsANoticeAndRetiresNothing(String endpoint, String answers) {
        assertThat(read(endpoint, answers).succeeded().out())
                .contains("\"kind\":\"incomplete\"")
                .doesNotContain("finished");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'lines':{'object':'list','data':[{'n':1}],'has_more':true}}              | lines
            {'a':[{'tags':{'nodes':[],'pageInfo':{'hasNextPage':true}}}]}             | a.tags
            {'comment':{'comments':[{'n':1}],'maxResults':1,'total':4}}               | comment
            {'tracks':{'items':[{'n':1}],'next':'https://example.com/t?offset=1'}}    | tracks
            {'Lines':[{'n':1}],'Lines@odata.nextLink':'x'}                            | Lines
            {'lines':{'data':[{'n':1}],'has_more':false,'total_count':1}}             |
            {'cart':{'items':[{'n':1}],'total':1999,'count':3,'next':'checkout'}}     |
            """)
    void aListInARecordMustBeWhole(String fields, String cut) {
        String answer = "[" + fields.replaceFirst("\\{", "{'id':1,") + "]";
        if (cut != null) {
            read("none", answer).failedNaming("the list '" + cut + "'", "partial_lists");
        }
        assertThat(ScriptedApi.ids(read(cut == null ? "none" : "'partial_lists':['" + cut + "']", answer)))
                .containsExactly(1);
    }

    @Test
    void recordsUnderTheirIdsKeepThem() {
        Result result = read(
                "'data_selector':'result.*'",
                "{'result':{'07':{'has_more':true},'8':{'id':8},'x':{'id':9},'g':[{'id':1}]}}");
        assertThat(ScriptedApi.records(result).stream()
                        .map(record -> Json.text(record).replace('"', '\'')))
                .containsExactly(
                        "{'has_more':true,'id':'07'}", "{'id':8}", "{'id':9,'_key':'x'}", "{'id':1,'_key':'g'}");
    }

    @Test
    void theChildOfAListingThatIsCutShortIsNoSnapshot() {
        api.answer(call -> "[{'id':" + call.number("offset") + "}]");
        String family = "{'name':'a','snapshot':true,'selected':false,'endpoint':{%s}},"
                + "{'name':'b','snapshot':true,'selected':false,'endpoint':'a/{resources.a.id}'},"
                + "{'name':'c','snapshot':true,'endpoint':'b/{resources.b.id}'}";
        assertThat(api.read(folder, "", family.formatted("")).succeeded().out()).contains("\"snapshot\":true");
        assertThat(api.read(folder, "", family.formatted("'paginator':{'type':'offset','maximum_offset':2}"))
                        .succeeded()
                        .out())
                .doesNotContain("\"snapshot\":true");
    }

    @Test
    void noRowIsRetiredForAnAnswerThatIsNoListing() {
        try (SqliteStore store = new SqliteStore(folder)) {
            api.config(
                    folder,
                    "",
                    "{'name':'a','snapshot':true,'selected':false},{'name':'b','primary_key':'id','snapshot':true,"
                            + "'endpoint':{'path':'a/{resources.a.id}','response_actions':[{'status_code':304,'action':'accept'}]}}");
            String sync = "tap-rest --config tap.json | $TARGET";
            String live = "SELECT group_concat(id) FROM b WHERE _sdc_deleted_at IS NULL";
            api.answerInTurn("[{'id':1}]", "[{'id':1},{'id':2},{'id':3}]");
            store.shell(sync).succeeded();
            api.answerInTurn("[{'id':1}]", "[{'id':1},{'id':2}]");
            store.shell(sync).succeeded();
            assertThat(store.value(live)).isEqualTo("1,2");
            api.answerInTurn("[{'id':1}]", "202 {}");
            assertThat(store.shell(sync).exit()).isNotZero();
            api.answerInTurn("[{'id':1}]", "304");
            assertThat(store.shell(sync).succeeded().err()).doesNotContain("WARNING");
            api.answerInTurn("{}");
            assertThat(store.shell(sync).succeeded().err()).contains("in its parent");
            assertThat(store.value(live)).isEqualTo("1,2");
        }
    }
}
