package dev.singer4j.mapping;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.StringNode;

/** Reads the part of Python that stream maps commonly use, and refuses the rest with an {@link IllegalArgumentException}. */
final class ExpressionParser {
    private static final Pattern TOKEN = Pattern.compile(
            "'(?:[^'\\\\]|\\\\['\"\\\\])*+'|\"(?:[^\"\\\\]|\\\\['\"\\\\])*+\"|-?\\d+(?:\\.\\d+)?|[\\p{L}_][\\p{L}\\p{N}_]*|[=!<>]=|\\S");
    private static final int MAX_LENGTH = 100_000;
    private static final int MAX_DEPTH = 100;

    /** Each of these adds a level to the stack, without a bracket around it. */
    private static final Set<String> LINKS = Set.of("or", "and", "not", "+", ".", "[");

    private static final int MAX_LINKS = 300;
    private static final List<String> COMPARISONS = List.of("==", "!=", "<", "<=", ">", ">=", "in", "is", "not");
    private static final List<String> MELTANO_MODULES =
            List.of("datetime", "fake", "json", "Faker", "__stream_name__", "__original_stream_name__");

    private final Deque<String> tokens = new ArrayDeque<>();
    private final JsonNode constants;
    private final String self;
    private final Set<String> fields;
    private int depth;

    /** The names of the fields that the expression reads are added to {@code fields}. */
    private ExpressionParser(JsonNode constants, String self, Set<String> fields) {
        this.constants = constants;
        this.self = self;
        this.fields = fields;
    }

    static Expression parse(String text, JsonNode constants, String self, Set<String> fields) {
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("it is longer than " + MAX_LENGTH + " characters");
        }
        ExpressionParser parser = new ExpressionParser(constants, self, fields);
        TOKEN.matcher(text).results().forEach(token -> parser.tokens.add(token.group()));
        if (parser.tokens.stream().filter(LINKS::contains).count() > MAX_LINKS) {
            throw new IllegalArgumentException(
                    "it has over " + MAX_LINKS + " operators; 'in' takes a list of any length");
        }
        Expression expression = parser.conditional();
        if (!parser.tokens.isEmpty()) {
            throw unsupported(parser.next());
        }
        return expression;
    }

    private static IllegalArgumentException unsupported(String token) {
        return new IllegalArgumentException(
                token.isEmpty() ? "it ends too soon" : "'" + token + "' is not supported there");
    }

    private String peek() {
        return tokens.isEmpty() ? "" : tokens.element();
    }

    private String next() {
        return tokens.isEmpty() ? "" : tokens.remove();
    }

    private boolean accept(String token) {
        return peek().equals(token) && !next().isEmpty();
    }

    private void expect(String token) {
        if (!accept(token)) {
            throw unsupported(peek());
        }
    }

    private Expression conditional() {
        if (++depth > MAX_DEPTH) {
            throw new IllegalArgumentException("it nests too deeply");
        }
        Expression value = or();
        if (accept("if")) {
            Expression condition = or();
            expect("else");
            value = Operations.choice(condition, value, conditional());
        }
        depth--;
        return value;
    }

    private Expression or() {
        Expression left = and();
        return accept("or") ? Operations.shortCircuit(left, true, or()) : left;
    }

    private Expression and() {
        Expression left = not();
        return accept("and") ? Operations.shortCircuit(left, false, and()) : left;
    }

    private Expression not() {
        if (accept("not")) {
            Expression operand = not();
            return Operations.test(record -> !Operations.isTrue(operand.evaluate(record)));
        }
        Expression left = sum();
        if (!COMPARISONS.contains(peek())) {
            return left;
        }
        String operator = next();
        if (operator.equals("not")) {
            expect("in");
            operator = "not in";
        } else if (operator.equals("is") && accept("not")) {
            operator = "is not";
        }
        return Operations.comparison(operator, left, sum());
    }

    private Expression sum() {
        Expression left = postfix(primary());
        return accept("+") ? Operations.sum(left, sum()) : left;
    }

    private Expression postfix(Expression subject) {
        if (accept("[")) {
            return postfix(Operations.member(subject, textBefore("]")));
        }
        if (!accept(".")) {
            return subject;
        }
        String method = next();
        expect("(");
        return postfix(
                switch (method) {
                    case "get" -> Operations.member(subject, textBefore(")"));
                    case "lower" -> closed(Operations.onText(subject, text -> text.toLowerCase(Locale.ROOT)));
                    case "upper" -> closed(Operations.onText(subject, text -> text.toUpperCase(Locale.ROOT)));
                    case "strip" -> closed(Operations.onText(subject, String::strip));
                    case "startswith", "endswith" -> {
                        String part = textBefore(")");
                        Predicate<String> test = method.equals("startswith")
                                ? text -> text.startsWith(part)
                                : text -> text.endsWith(part);
                        yield Operations.test(record -> subject.evaluate(record)
                                .stringValueOpt()
                                .filter(test)
                                .isPresent());
                    }
                    default -> throw unsupported(method);
                });
    }

    private Expression closed(Expression call) {
        expect(")");
        return call;
    }

    private String textBefore(String closing) {
        String token = peek();
        if (!(conditional() instanceof Expression.Constant constant)
                || !constant.value().isString()) {
            throw unsupported(token);
        }
        expect(closing);
        return constant.value().stringValue();
    }

    private Expression primary() {
        String token = next();
        if (token.length() > 1 && "'\"".indexOf(token.charAt(0)) >= 0) {
            return new Expression.Constant(
                    StringNode.valueOf(token.substring(1, token.length() - 1).replaceAll("\\\\(.)", "$1")));
        }
        if (token.matches("-?(0|[1-9]\\d*)(\\.\\d+)?|True|False")) {
            return new Expression.Constant(Json.parse(token.toLowerCase(Locale.ROOT)));
        }
        return switch (token) {
            case "None" -> new Expression.Constant(NullNode.getInstance());
            case "config" -> new Expression.Constant(constants);
            case "self" -> field(self);
            case "record", "_" -> fieldOfRecord();
            case "(" -> group();
            case "[" -> list(new ArrayList<>(), "]");
            default -> name(token);
        };
    }

    private Expression fieldOfRecord() {
        if (accept("[")) {
            return field(textBefore("]"));
        }
        Stream.of(".", "get", "(").forEach(this::expect);
        return field(textBefore(")"));
    }

    private Expression group() {
        Expression first = conditional();
        return accept(",") ? list(new ArrayList<>(List.of(first)), ")") : closed(first);
    }

    private Expression list(List<Expression> elements, String closing) {
        while (!accept(closing)) {
            elements.add(conditional());
            if (!peek().equals(closing)) {
                expect(",");
            }
        }
        return Expression.of(
                Kind.ARRAY,
                record -> Json.array()
                        .addAll(elements.stream()
                                .map(element -> element.evaluate(record))
                                .toList()));
    }

    private Expression name(String token) {
        if (self.equals(StreamMap.ALIAS) && StreamMap.STREAM_NAMES.contains(token)) {
            return field(token);
        }
        if (!token.matches("[\\p{L}_].*") || MELTANO_MODULES.contains(token)) {
            throw unsupported(token);
        }
        if (!accept("(")) {
            return field(token);
        }
        UnaryOperator<String> function = switch (token) {
            case "str" -> UnaryOperator.identity();
            case "md5" -> Operations.digest("MD5");
            case "sha256" -> Operations.digest("SHA-256");
            case "hmac_sha256" ->
                Operations.hmac(constants
                        .path("hash_key")
                        .stringValueOpt()
                        .filter(key -> !key.isEmpty())
                        .orElseThrow(() -> new IllegalArgumentException(
                                "hmac_sha256 needs a text under stream_map_config.hash_key")));
            default -> throw unsupported(token);
        };
        return closed(Operations.onText(conditional(), function));
    }

    private Expression field(String name) {
        fields.add(name);
        return Operations.field(name);
    }
}
