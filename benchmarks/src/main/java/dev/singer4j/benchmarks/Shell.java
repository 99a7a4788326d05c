package dev.singer4j.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs commands in a scratch folder, with {@code dist/bin} on the path. */
record Shell(Path root, Path scratch) {
    /** A command's wall time, the CPU time of its processes, and the peak memory of its largest process. */
    record Measurement(double seconds, double cpuSeconds, long megabytes) {}

    Measurement time(String command) throws IOException, InterruptedException {
        long start = System.nanoTime();
        run("/usr/bin/time -f '%U %S %M' -o usage bash -o pipefail -c \"$COMMAND\"", command);
        double seconds = (System.nanoTime() - start) / 1e9;
        String[] usage = Files.readString(scratch.resolve("usage")).strip().split(" ", -1);
        return new Measurement(
                seconds, Double.parseDouble(usage[0]) + Double.parseDouble(usage[1]), Long.parseLong(usage[2]) / 1024);
    }

    String run(String command) throws IOException, InterruptedException {
        return run("eval \"$COMMAND\"", command);
    }

    private String run(String wrapper, String command) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder("bash", "-c", wrapper)
                .directory(scratch.toFile())
                .redirectOutput(scratch.resolve("stdout").toFile())
                .redirectError(scratch.resolve("stderr").toFile());
        builder.environment().put("COMMAND", command);
        builder.environment().merge("PATH", root.resolve("dist/bin").toString(), (path, bin) -> bin + ":" + path);
        if (builder.start().waitFor() != 0) {
            throw new IOException(command + " failed: " + Files.readString(scratch.resolve("stderr")));
        }
        return Files.readString(scratch.resolve("stdout")).strip();
    }
}
