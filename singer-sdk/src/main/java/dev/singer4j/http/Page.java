package dev.singer4j.http;

import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * One page of a listing.
 *
 * @param number counts from 1
 * @param recordsSoFar the number of records in this page and all before it; at an offset, also of those that the server hid
 * @param repeated whether it has the same records as the page before
 */
public record Page(
        Request request, Response response, List<JsonNode> records, int number, long recordsSoFar, boolean repeated) {}
