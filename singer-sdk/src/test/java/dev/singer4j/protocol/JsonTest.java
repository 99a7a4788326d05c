package dev.singer4j.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class JsonTest {
    /** Jackson's hash of a long name ignores the order of its parts, and it takes many equal hashes for an attack. */
    @Test
    void namesThatDifferOnlyInTheOrderOfTheirPartsAreRead() {
        ObjectNode object = Json.object();
        for (int i = 0; i < 1 << 14; i++) {
            object.put(
                    "route_order:"
                            + Integer.toBinaryString(i | 1 << 14)
                                    .replace("0", "AMS,")
                                    .replace("1", "LIS,"),
                    i);
        }
        assertThat(Json.parse(Json.bytes(object))).isEqualTo(object);
    }
}
