package dev.singer4j.simulation.run;

/** How a scheduler starts a run. */
public enum Mode {
    /** The bash pipe, with the state from {@code --print-state}. */
    PIPE,
    /** {@code singer run}, in one process. */
    RUNNER,
    /** {@code singer run}, with the tap as a command. */
    RUNNER_WITH_A_TAP_PROCESS
}
