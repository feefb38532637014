package dev.perch.internal.cli;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import dev.perch.internal.bench.Benchmark;
import dev.perch.internal.bench.Figures;
import dev.perch.internal.bench.Spread;
import dev.perch.internal.operations.Refusal;
import dev.perch.internal.template.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;

/** {@code perch bench}. A missed target is shown and is no failure, since times vary. */
@Command(
    name = "bench",
    description = "Time the shaded jars under Lambda's runtime, beside the usual Java stack.",
    footer = {"  perch bench", "  perch bench --json"})
final class BenchCommand extends PerchCommand {

  @Override
  public Integer call() throws IOException {
    if (!Files.isDirectory(Home.resolve("tools/benchmarks"))) {
      throw new Refusal(
          "The benchmark builds the receivers that it compares Perch with. Run ./perch bench in a checkout.");
    }
    Figures figures = Benchmark.run(terminal()::progress);
    print(figures, () -> show(figures));
    return 0;
  }

  private void show(Figures figures) {
    Terminal terminal = terminal();
    terminal.line("");
    terminal.table(
        "MILLISECONDS,MEDIAN,QUARTILES,P99,SAMPLES",
        List.of(
            entry("Cold start, Perch", figures.coldMs().perch()),
            entry("Cold start, peer", figures.coldMs().peer()),
            entry("Cold start, peer as it comes", figures.coldMs().peerAsItComes()),
            entry("Cold start, floor", figures.coldMs().floor()),
            entry("Warm, Perch", figures.warmMs().perch()),
            entry("Warm, peer", figures.warmMs().peer()),
            entry("Warm, peer as it comes", figures.warmMs().peerAsItComes()),
            entry("Warm, floor", figures.warmMs().floor()),
            entry("Restore hook", figures.restoredMs().hook()),
            entry("First invocation after it", figures.restoredMs().firstInvocation()),
            entry("The two together", figures.restoredMs().both()),
            entry("One more open after 1,000", figures.growthMs().small()),
            entry("One more open after 10,000", figures.growthMs().large()),
            entry("Ten slow events, one by one", figures.batchMs().oneByOne()),
            entry("Ten slow events, in a batch", figures.batchMs().together()),
            entry(
                "300 forwards, beside a healthy destination", figures.isolationMs().bothHealthy()),
            entry("300 forwards, beside one that hangs", figures.isolationMs().oneHanging())),
        timed -> {
          Spread times = timed.getValue();
          return Terminal.row(
              timed.getKey(),
              number(times.p50()),
              quartiles(times),
              number(times.p99()),
              times.samples());
        });
    terminal.line("");
    terminal.fields(
        "Events a second",
        number(figures.eventsPerSecond())
            + " ("
            + quartiles(figures.endToEnd().eventsPerSecond())
            + ")",
        "A backlog of one subject, a second",
        number(figures.burstEventsPerSecond().oneSubject().p50()),
        "A backlog of many, a second",
        number(figures.burstEventsPerSecond().manySubjects().p50()),
        "Calls for each event",
        list(figures.perEvent().calls()),
        "Write units in the mix",
        list(figures.mix().perEvent().writeUnitsOf()),
        "Dollars for a million of it",
        list(figures.mix().dollarsPerMillion()),
        "Calls for a walk of 100,000 opt-outs",
        "Bird "
            + figures.consentWalks().get(1).birdCalls()
            + ", "
            + list(figures.consentWalks().get(1).bill().calls()),
        "Jars, MB",
        list(figures.jarMb()),
        "Peak memory, MB",
        list(figures.peakMemoryMb()));
    terminal.line("");
    terminal.table(
        "FIGURE,VALUE,TARGET,RESULT",
        figures.targets(),
        target ->
            Terminal.row(
                target.name(),
                number(target.value()),
                target.aim(),
                target.met() ? "met" : "missed"));
    terminal.line("");
    terminal.line("Measured against local servers, not AWS, on " + figures.machine() + ".");
  }

  private static String quartiles(Spread spread) {
    return number(spread.p25()) + " to " + number(spread.p75());
  }

  private static String list(Map<String, ? extends Number> values) {
    return values.entrySet().stream()
        .map(each -> each.getKey() + " " + number(each.getValue().doubleValue()))
        .collect(joining(", "));
  }

  private static String number(double value) {
    return String.format(Locale.ROOT, value < 100 ? "%.2f" : "%.0f", value);
  }
}
