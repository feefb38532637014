package dev.perch.internal.operations;

import dev.perch.internal.aws.inbox.Row;
import dev.perch.internal.aws.inbox.Status;
import dev.perch.internal.aws.ledger.Ledger;
import dev.perch.internal.core.event.Addresses;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.state.Head;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Removes a person's bodies and address, leaving tombstones that keep them from coming back. */
public final class Erasure {

  /** What was erased. */
  public record Erased(int messages, int events) {}

  private final Deployment deployment;
  private final Ledger ledger;

  public Erasure(Deployment deployment) {
    this.deployment = deployment;
    ledger = deployment.ledger();
  }

  /** For an email with several recipients, only this person's part. */
  public Erased address(String typed) {
    String address = Addresses.normalise(typed);
    if (address.length() < 3) {
      throw new Refusal("'" + typed + "' is not an email address or a phone number.");
    }
    ledger.markErased(address);
    Pattern mention =
        Pattern.compile(
            "(?<![\\w.+-])" + Pattern.quote(address) + "(?![\\w.-])", Pattern.CASE_INSENSITIVE);
    return erase(
        ledger.reader().byAddress(address).toList(),
        row ->
            row.event()
                .map(event -> event.address().filter(address::equals).isPresent())
                .orElseGet(() -> mention.matcher(EventView.of(row, true).bodyText()).find()));
  }

  public Erased message(String typed) {
    String id =
        new MessageLookup(deployment).byId(typed).map(MessageView::id).orElse(typed.strip());
    List<Subject> subjects =
        new ArrayList<>(ledger.reader().message(id).heads().stream().map(Head::subject).toList());
    Predicate<Row> ofMessage =
        row -> Events.subjectOf(row).filter(subject -> subject.messageId().equals(id)).isPresent();
    if (subjects.isEmpty() && unfinished().noneMatch(ofMessage)) {
      throw new Refusal("There is no message " + id + ".");
    }
    // The message's own head is what keeps Compare away from all of it.
    subjects.add(Subject.of(id));
    return erase(subjects, ofMessage);
  }

  /** Unfinished rows are searched too, since the ledger may not know of them yet. */
  private Erased erase(List<Subject> known, Predicate<Row> concerns) {
    Set<Subject> subjects = new LinkedHashSet<>(known);
    Set<String> stripped = new HashSet<>();
    unfinished()
        .filter(concerns)
        .forEach(
            row -> {
              Events.subjectOf(row).ifPresent(subjects::add);
              strip(row.id(), stripped);
            });
    for (Subject subject : subjects) {
      // Rows first: once the head has lost its address, a second try could not find them.
      stripRows(subject, stripped);
      ledger.update(ledger.head(subject), head -> head.with(head.state().erase()));
      stripRows(subject, stripped);
    }
    return new Erased(
        (int) subjects.stream().map(Subject::messageId).distinct().count(), stripped.size());
  }

  private void stripRows(Subject subject, Set<String> stripped) {
    ledger.reader().message(subject.messageId()).timeline().stream()
        .filter(entry -> entry.subject().equals(subject))
        .flatMap(entry -> entry.rowIds().stream())
        .filter(id -> !stripped.contains(id))
        .forEach(id -> strip(id, stripped));
  }

  private void strip(String id, Set<String> stripped) {
    Row row = deployment.inbox().find(id).orElse(null);
    while (row != null && row.body() != null) {
      boolean wasOpen = row.status().isOpen();
      row = deployment.inbox().save(row, row.erased(deployment.now())).orElse(null);
      stripped.add(id);
      if (wasOpen) {
        // The worker takes it out of its subject's line.
        deployment.queue().wake(id);
      }
    }
  }

  private Stream<Row> unfinished() {
    return new Events(deployment)
        .rows(
            EventFilter.of(
                Status.NEW, Status.HELD, Status.WAITING, Status.DEAD, Status.UNREADABLE));
  }
}
