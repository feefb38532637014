package dev.perch.internal.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.inbox.Imported;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.provider.Provider;
import dev.perch.internal.core.provider.Providers;
import dev.perch.internal.core.state.Entry;
import dev.perch.internal.engine.inbox.Inbox;
import dev.perch.internal.engine.reader.Views;
import dev.perch.internal.engine.worker.Counter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Takes history in from JSON lines. It counts each event itself, so an import puts no load on the
 * worker's queue.
 */
public final class Importer {
  private static final int BATCH = 200;
  private static final int MOST_LISTED = 1000;
  private static final long BATCH_BYTES = 16_000_000;
  private static final String TOO_LONG =
      "it has over 6 MB, or over 400,000 bytes even when compressed; an import takes one event on each line";

  /** Room for the largest body, and for the {@code perch} member of an export. */
  private static final int LONGEST_LINE = Inbox.LARGEST_BODY + 20_000;

  /** The first line of a JSON array, or of an object that is spread over lines. */
  private static final Pattern NOT_LINES =
      Pattern.compile("\\x{FEFF}?\\s*(\\{\\s*|\\[\\s*(\\{.*)?)", Pattern.DOTALL);

  /** A line that was not imported. */
  public record BadLine(long line, String reason) {}

  /**
   * What became of the lines.
   *
   * @param known those that an earlier import had brought
   * @param skipped test deliveries, deadlines, and receipts of people who are erased
   * @param rerun the events that a rerun handed over
   * @param badLines the first thousand
   */
  public record Result(
      boolean dryRun,
      long imported,
      long known,
      long skipped,
      long rerun,
      long bad,
      List<BadLine> badLines) {}

  /** Which of the events reach handlers. */
  public enum Handing {
    NONE,
    /** Those that no handler has had. */
    NEW,
    /** Every one, as in a {@link Rerun}. */
    ALL
  }

  private enum Taken {
    IMPORTED,
    KNOWN,
    SKIPPED
  }

  private final Deployment deployment;
  private final Recording recording;
  private final Counter counter;
  private final @Nullable Rerun rerun;
  private final boolean runHandlers;
  private final boolean dryRun;
  private final Set<String> unwritten = ConcurrentHashMap.newKeySet();
  private final Map<Taken, Long> counts = new ConcurrentHashMap<>();

  public Importer(Deployment deployment, Handing handing, boolean dryRun) {
    recording = new Recording(deployment, Act.Verb.IMPORTED, "events");
    this.deployment = dryRun ? deployment.withoutWrites() : recording.deployment();
    runHandlers = handing == Handing.NEW;
    rerun = handing == Handing.ALL ? new Rerun(this.deployment) : null;
    this.dryRun = dryRun;
    counter = this.deployment.counter();
  }

  /**
   * Takes the provider of the lines that name none, and someone to tell of each bad line at once.
   */
  public Result run(
      InputStream lines, Provider usual, Consumer<BadLine> complain, Consumer<String> say)
      throws IOException {
    Providers providers = deployment.providers();
    List<BadLine> listed = new ArrayList<>();
    List<Row> batch = new ArrayList<>();
    long number = 0;
    long bad = 0;
    long bytes = 0;
    say.accept("Importing");
    try {
      for (byte[] line = next(lines); line != null; line = next(lines)) {
        number++;
        bytes += line.length;
        if (number == 1) {
          requireLines(line);
        }
        try {
          String text = decoded(line);
          if (!text.isBlank()) {
            read(text, providers, usual)
                .map(deployment.inbox()::asStored)
                .ifPresentOrElse(batch::add, () -> count(Taken.SKIPPED));
          }
        } catch (IllegalArgumentException e) {
          BadLine fault = new BadLine(number, String.valueOf(e.getMessage()));
          complain.accept(fault);
          if (bad++ < MOST_LISTED) {
            listed.add(fault);
          }
        }
        if (batch.size() == BATCH || bytes > BATCH_BYTES) {
          take(batch);
          bytes = 0;
          say.accept("Importing: " + number + " lines so far");
        }
      }
    } catch (IOException cutShort) {
      take(batch);
      throw new Refusal(
          "The input cannot be read after line %s: %s. The lines up to there are taken in."
              .formatted(number, cutShort.getMessage()),
          cutShort);
    }
    take(batch);
    long imported = counts.getOrDefault(Taken.IMPORTED, 0L);
    int handed = rerun == null ? 0 : rerun.start();
    if (!dryRun) {
      recording.finish(
          rerun == null
              ? Views.count(imported, "event") + (runHandlers ? ", running handlers" : "")
              : Views.count(handed, "event") + " for a rerun");
    }
    return new Result(
        dryRun,
        imported,
        counts.getOrDefault(Taken.KNOWN, 0L),
        counts.getOrDefault(Taken.SKIPPED, 0L),
        handed,
        bad,
        listed);
  }

  /** Every line of such a file would be a bad one, for a reason that is not the cause. */
  private static void requireLines(byte[] first) {
    String text = new String(first, UTF_8);
    if (NOT_LINES.matcher(text).matches()) {
      throw new Refusal(
          text.contains("[")
              ? "The input is a JSON array, and an import takes one event on each line. Pipe it through jq -c '.[]'."
              : "The input's JSON is spread over lines, and an import takes one event on each line. Pipe it through jq -c.");
    }
  }

  private Optional<Row> read(String line, Providers providers, Provider usual) {
    Optional<Row> row = Imported.read(line, providers, usual, deployment.now());
    if (row.map(Row::body).filter(body -> !Inbox.fits(body.bytes())).isPresent()) {
      throw new IllegalArgumentException(TOO_LONG);
    }
    return rerun == null ? row : row.map(Rerun::ofNoMode);
  }

  private static String decoded(byte[] line) {
    if (line.length > LONGEST_LINE) {
      throw new IllegalArgumentException(TOO_LONG);
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(line)).toString();
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException("it is not UTF-8; convert the file, as with iconv", e);
    }
  }

  /** A line that is too long is cut, so that a file with no line ends cannot fill the memory. */
  private static byte @Nullable [] next(InputStream lines) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    int next = lines.read();
    for (; next != -1 && next != '\n'; next = lines.read()) {
      if (line.size() <= LONGEST_LINE) {
        line.write(next);
      }
    }
    return next == -1 && line.size() == 0 ? null : line.toByteArray();
  }

  /** A message's events go one after another, since they share a head. */
  private void take(List<Row> batch) {
    Function<Row, String> message =
        row -> Events.subjectOf(row).map(Subject::messageId).orElse(row.id());
    Collection<List<Row>> groups = batch.stream().collect(groupingBy(message)).values();
    deployment.platform().machine().forEach(groups, rows -> rows.forEach(row -> count(take(row))));
    batch.clear();
  }

  private Taken take(Row given) {
    Optional<Entry> earlier = earlierImportOf(given);
    Row row = earlier.map(entry -> given.renamed(requireNonNull(entry.importedId()))).orElse(given);
    if (row.event().filter(deployment.people()::namesTheErased).isPresent()) {
      return Taken.SKIPPED;
    }
    Inbox inbox = deployment.inbox();
    if (rerun != null) {
      rerun.expect(row);
    } else if (earlier.isPresent()
        && inbox.find(row.id()).isEmpty()
        && (!runHandlers || earlier.get().ownerId() != null)) {
      return Taken.KNOWN;
    }
    boolean handsOver = runHandlers && !isErased(row);
    Row fresh = handsOver ? row : row.silent();
    boolean isNew =
        inbox.find(row.id()).isEmpty() && inbox.add(fresh) && (!dryRun || unwritten.add(row.id()));
    Row stored = isNew ? fresh : inbox.find(row.id()).orElse(fresh);
    if (stored.isSilent() && stored.status() == Status.NEW) {
      stored = counter.count(stored);
    }
    if (handsOver
        && stored.event().isPresent()
        && stored.status() == Status.DONE
        && deployment
            .ledger()
            .entries()
            .of(stored)
            .filter(entry -> entry.ownerId() == null)
            .isPresent()) {
      stored =
          inbox
              .update(stored, silent -> silent.redriven(true, null, deployment.now()))
              .orElse(stored);
    }
    if (stored.status() == Status.NEW) {
      deployment.queue().wake(row.id());
    }
    return isNew ? Taken.IMPORTED : Taken.KNOWN;
  }

  /** Its row may have expired, or have come from the same line in another form. */
  private Optional<Entry> earlierImportOf(Row row) {
    return row.event()
        .flatMap(
            event ->
                deployment
                    .ledger()
                    .entries()
                    .alike(event)
                    .filter(
                        entry ->
                            entry.importedId() != null
                                && (event.origin().twinKey() == null
                                    || Imported.areOfOneEvent(entry.importedId(), row.id())))
                    .findFirst())
        .filter(entry -> deployment.ledger().entries().namesake(entry, row).isEmpty());
  }

  private boolean isErased(Row row) {
    return row.event()
        .filter(
            event ->
                deployment.ledger().head(event.subject()).state().erased()
                    || deployment.people().predatesErasure(row, event))
        .isPresent();
  }

  private void count(Taken fate) {
    counts.merge(fate, 1L, Long::sum);
  }
}
