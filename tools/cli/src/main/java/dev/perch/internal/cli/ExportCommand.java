package dev.perch.internal.cli;

import static java.util.stream.Collectors.joining;

import dev.perch.internal.operations.Deployment;
import dev.perch.internal.operations.Events;
import dev.perch.internal.operations.MessageRow;
import dev.perch.internal.operations.PersonExport;
import dev.perch.internal.reader.MessageView;
import dev.perch.internal.reader.Views;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code perch export}. */
@Command(
    name = "export",
    description = "Print messages, events, or everything that is held about one person.",
    subcommands = {ExportCommand.OfMessages.class, ExportCommand.OfEvents.class},
    footer = {
      "  perch export messages --since 2026-11-01 --until 2026-11-30 --csv > november.csv",
      "  perch export events --since 2d | gzip > events.jsonl.gz",
      "  perch export --to ana@example.com > ana.json"
    })
final class ExportCommand extends StackCommand {
  @Option(
      names = "--to",
      paramLabel = "ADDRESS",
      description = "For an access request: the person's phone number or email address.")
  @Nullable String address;

  @Mixin CountryOption country = new CountryOption();

  @Override
  public Integer call() throws IOException {
    if (address == null) {
      throw new IllegalArgumentException(
          "Say what to export: messages, events, or a person with --to.");
    }
    Deployment deployment = deployment();
    PersonExport export =
        PersonExport.of(deployment, country.person(deployment, address), terminal()::progress);
    shell().out().println(Views.json(export));
    return 0;
  }

  @Command(
      name = "messages",
      description =
          "Print a row for each message and each recipient of an email, as JSON lines or CSV. They add up to perch costs.",
      footer = "  perch export messages --since 7d --csv > week.csv")
  static final class OfMessages extends StackCommand {
    private static final List<String> HEADINGS =
        List.of(
            "id",
            "recipient_id",
            "channel",
            "status",
            "started_at",
            "took_seconds",
            "error_code",
            "error_description",
            "country",
            "carrier",
            "segments",
            "tags",
            "reference",
            "currency_code",
            "transaction_amount",
            "passthrough_amount",
            "other_amount",
            "amount");

    @Mixin SpanOptions options = new SpanOptions("30d");

    @Override
    public Integer call() throws IOException {
      var span = options.span(this);
      Deployment deployment = deployment();
      Csv csv = options.csv ? new Csv(shell(), HEADINGS) : null;
      MessageRow.export(
          deployment,
          span.apply(deployment),
          terminal().bar("Exporting"),
          row -> {
            if (csv == null) {
              shell().out().println(Views.json(row));
            } else {
              csv.row(
                  row.id(),
                  row.recipientId(),
                  row.channel(),
                  row.status(),
                  row.startedAt(),
                  row.tookSeconds(),
                  row.error().map(MessageView.Reason::code),
                  row.error().flatMap(MessageView.Reason::description),
                  row.country(),
                  row.carrier(),
                  row.segments(),
                  row.tags().entrySet().stream()
                      .map(tag -> tag.getKey() + "=" + tag.getValue())
                      .collect(joining("; ")),
                  row.reference(),
                  row.currencyCode(),
                  row.transactionAmount(),
                  row.passthroughAmount(),
                  row.otherAmount(),
                  row.amount());
            }
            requireWritten();
          });
      return 0;
    }
  }

  @Command(
      name = "events",
      description =
          "Print each event that still has its body as a JSON line, as a destination gets it. perch import reads them.",
      footer = "  perch export events --since 2d --type 'sms.*' > events.jsonl")
  static final class OfEvents extends StackCommand {
    @Mixin FilterOptions options;

    @Override
    public Integer call() throws IOException {
      var filter = options.filter(now());
      Deployment deployment = deployment();
      new Events(deployment, terminal()::progress)
          .export(
              filter.apply(deployment),
              line -> {
                shell().out().println(line);
                requireWritten();
              });
      return 0;
    }
  }
}
