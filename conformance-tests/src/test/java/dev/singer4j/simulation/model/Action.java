package dev.singer4j.simulation.model;

/** A change to the source, or something that its user does. */
@FunctionalInterface
public interface Action {
    Action NONE = () -> {};

    void perform() throws Exception;
}
