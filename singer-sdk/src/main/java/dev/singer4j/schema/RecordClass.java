package dev.singer4j.schema;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonBackReference;
import com.fasterxml.jackson.annotation.JsonGetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonIgnoreType;
import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.singer4j.ConfigException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a Java record. The same record often serves to parse an API's answers, so those of Jackson's annotations
 * that hide or name a field hold here too.
 *
 * @param whole the component or method whose value stands for the whole record, if there is one
 */
record RecordClass(List<Component> components, @Nullable Component whole) {
    /** {@code shown} says which fields of its value are sent, and is null for all. */
    record Component(
            String name,
            Method accessor,
            Type type,
            @Nullable Predicate<String> shown) {
        @Nullable
        Object read(Object owner) {
            try {
                return accessor.invoke(owner);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("Could not read " + accessor, e);
            }
        }
    }

    private static final ClassValue<RecordClass> KNOWN = new ClassValue<>() {
        @Override
        protected RecordClass computeValue(Class<?> type) {
            return new RecordClass(componentsOf(type), wholeOf(type));
        }
    };

    private static final ClassValue<Map<String, String>> CONSTANTS = new ClassValue<>() {
        @Override
        protected Map<String, String> computeValue(Class<?> type) {
            Map<String, String> names = new HashMap<>();
            for (Field field : type.getDeclaredFields()) {
                jacksonName(annotations(Stream.of(field))).ifPresent(name -> names.put(field.getName(), name));
            }
            return names;
        }
    };

    /** Throws a {@link ConfigException} if a value would be lost, or sent although an annotation means to hide it. */
    static RecordClass of(Class<?> type) {
        return KNOWN.get(type);
    }

    static String nameOf(Enum<?> constant) {
        return CONSTANTS.get(constant.getDeclaringClass()).getOrDefault(constant.name(), constant.name());
    }

    private static List<Component> componentsOf(Class<?> type) {
        List<Annotation> ofClass = annotations(withInterfaces(type));
        refuseSerializer(ofClass, type.getName());
        Predicate<String> shown = shownBy(ofClass).orElse(name -> true);
        List<Component> components = new ArrayList<>();
        Map<String, String> sources = new HashMap<>();
        for (RecordComponent component : type.getRecordComponents()) {
            List<Annotation> own = annotations(declarationsOf(component));
            Optional<String> given = jacksonName(own);
            if (isHidden(component, own) || !shown.test(given.orElse(component.getName()))) {
                continue;
            }
            refuseSerializer(own, type.getName() + "." + component.getName());
            String name = find(own, FieldName.class)
                    .map(FieldName::value)
                    .findFirst()
                    .or(() -> given)
                    .orElseGet(() -> Names.snakeCase(component.getName()));
            String other = sources.put(name, component.getName());
            if (other != null) {
                throw new ConfigException(
                        "The components " + other + " and " + component.getName() + " of " + type.getName()
                                + " are both the field '" + name + "'; give one another name with @FieldName.");
            }
            component.getAccessor().setAccessible(true);
            components.add(new Component(
                    name,
                    component.getAccessor(),
                    component.getGenericType(),
                    shownBy(own).orElse(null)));
        }
        return components;
    }

    private static @Nullable Component wholeOf(Class<?> type) {
        for (Method method : type.getDeclaredMethods()) {
            if (method.getParameterCount() == 0
                    && find(annotations(Stream.of(method)), JsonValue.class).anyMatch(JsonValue::value)) {
                method.setAccessible(true);
                return new Component("", method, method.getGenericReturnType(), null);
            }
        }
        return null;
    }

    /** Where an annotation lands depends on its kind, and on whether the accessor or constructor is written out. */
    private static Stream<AnnotatedElement> declarationsOf(RecordComponent component) {
        Class<?> type = component.getDeclaringRecord();
        String name = component.getName();
        return Stream.<Stream<? extends AnnotatedElement>>of(
                        Stream.of(component),
                        Arrays.stream(type.getDeclaredFields())
                                .filter(field -> field.getName().equals(name)),
                        withInterfaces(type)
                                .flatMap(owner -> Arrays.stream(owner.getDeclaredMethods()))
                                .filter(method -> method.getName().equals(name) && method.getParameterCount() == 0),
                        Arrays.stream(type.getDeclaredConstructors())
                                .flatMap(constructor -> Arrays.stream(constructor.getParameters()))
                                .filter(parameter -> parameter.getName().equals(name)))
                .flatMap(declarations -> declarations);
    }

    private static Stream<Class<?>> withInterfaces(Class<?> type) {
        return Stream.concat(
                Stream.of(type), Arrays.stream(type.getInterfaces()).flatMap(RecordClass::withInterfaces));
    }

    /** With those that an application's own annotation bundles. */
    private static List<Annotation> annotations(Stream<? extends AnnotatedElement> declarations) {
        List<Annotation> found = new ArrayList<>();
        declarations.forEach(declaration -> found.addAll(List.of(declaration.getAnnotations())));
        for (int i = 0; i < found.size(); i++) {
            Class<?> kind = found.get(i).annotationType();
            if (kind.isAnnotationPresent(JacksonAnnotationsInside.class)) {
                Arrays.stream(kind.getAnnotations())
                        .filter(inner -> !found.contains(inner))
                        .forEach(found::add);
            }
        }
        return found;
    }

    private static <A extends Annotation> Stream<A> find(List<Annotation> annotations, Class<A> kind) {
        return annotations.stream().filter(kind::isInstance).map(kind::cast);
    }

    private static Optional<String> jacksonName(List<Annotation> own) {
        return Stream.concat(
                        find(own, JsonGetter.class).map(JsonGetter::value),
                        find(own, JsonProperty.class).map(JsonProperty::value))
                .filter(name -> !name.isEmpty())
                .findFirst();
    }

    private static boolean isHidden(RecordComponent component, List<Annotation> own) {
        return find(own, JsonIgnore.class).anyMatch(JsonIgnore::value)
                || find(own, JsonProperty.class)
                        .anyMatch(property -> property.access() == JsonProperty.Access.WRITE_ONLY)
                || find(own, JsonBackReference.class).findAny().isPresent()
                || find(annotations(withInterfaces(component.getType())), JsonIgnoreType.class)
                        .anyMatch(JsonIgnoreType::value);
    }

    /** These annotations spell names as Java does, and a field of a nested record is in snake_case. */
    private static Optional<Predicate<String>> shownBy(List<Annotation> annotations) {
        return Stream.concat(
                        find(annotations, JsonIgnoreProperties.class)
                                .filter(ignored -> !ignored.allowGetters() && ignored.value().length > 0)
                                .map(ignored -> isAmong(ignored.value()).negate()),
                        find(annotations, JsonIncludeProperties.class).map(included -> isAmong(included.value())))
                .reduce(Predicate::and);
    }

    private static Predicate<String> isAmong(String[] names) {
        return Arrays.stream(names)
                .flatMap(name -> Stream.of(name, Names.snakeCase(name)))
                .toList()::contains;
    }

    /** An application's own serializer may be there to mask a value. Jackson's only spell it otherwise. */
    private static void refuseSerializer(List<Annotation> annotations, String place) {
        for (Annotation annotation : annotations) {
            Class<?> kind = annotation.annotationType();
            // Jackson 2 and 3 each have this annotation, in packages of their own.
            if (kind.getName().endsWith("jackson.databind.annotation.JsonSerialize")
                    && Arrays.stream(kind.getDeclaredMethods())
                            .filter(member -> member.getName().matches("using|converter|content(Using|Converter)"))
                            .map(member -> new Component("", member, Class.class, null).read(annotation))
                            .anyMatch(named -> named instanceof Class<?> serializer
                                    && !serializer.getName().matches("(tools|com\\.fasterxml)\\.jackson\\..*"))) {
                throw new ConfigException(
                        place + " has a serializer of its own, which may hide something and is not run here;"
                                + " have the stream yield mapper.valueToTree(record), or a record without it.");
            }
        }
    }
}
