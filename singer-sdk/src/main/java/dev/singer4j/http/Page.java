package dev.singer4j.http;

import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * One page of a listing.
 *
 * @param recordsSoFar the number of records in this page and all before it
 */
public record Page(Request request, Response response, List<JsonNode> records, long recordsSoFar) {}
