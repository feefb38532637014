package dev.perch.internal.audit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.perch.api.Message;
import dev.perch.internal.audit.Diary.Name;
import dev.perch.internal.audit.Diary.Run;
import dev.perch.internal.simulator.BirdSimulator;
import dev.perch.internal.simulator.Fact;
import dev.perch.internal.simulator.StripeSimulator;
import dev.perch.internal.simulator.Truth;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Judges a stack by the simulator's truth and a {@link Diary}. It shares no code with Perch, reads
 * the ledger as an application would, and believes no flag that it can work out for itself.
 */
public final class Audit {
  /** Looks at a stack from outside. */
  public record Stack(
      DynamoDbClient dynamoDb,
      String inboxTable,
      Function<String, Optional<Message>> ledger,
      List<String> handlers,
      Duration hold) {}

  private record Stored(int body, String status) {}

  private final BirdSimulator bird;
  private final StripeSimulator stripe;
  private final Diary diary;
  private final Stack stack;
  private final Set<Finding> findings = Collections.synchronizedSet(new LinkedHashSet<>());

  public Audit(BirdSimulator bird, StripeSimulator stripe, Diary diary, Stack stack) {
    this.stripe = stripe;
    this.bird = bird;
    this.diary = diary;
    this.stack = stack;
  }

  /** While other handlers are down, this one must have had all that was acknowledged by a time. */
  public void checkUndelayed(String handler, List<String> messageIds, Instant by) {
    for (String id : messageIds) {
      Set<Name> had = had(id, handler);
      diary
          .page(id)
          .acknowledged
          .forEach(
              (event, at) -> {
                if (at.time().isBefore(by) && !had.contains(event)) {
                  findings.add(
                      Finding.wrong(8, handler + " lacked " + event + " while another was down"));
                }
              });
    }
  }

  /** Before Compare can repair anything, the webhooks alone must account for everything. */
  public void checkBeforeCompare(List<String> messageIds) {
    Map<String, Stored> inbox = inbox();
    messageIds.parallelStream()
        .forEach(
            id -> {
              Diary.Page page = diary.page(id);
              List<Fact> facts = facts(id);
              checkInbox(facts, page, inbox);
              List<Fact> arrived = arrived(facts, inbox);
              checkMessage(LedgerAudit.impliedBy(id, arrived), arrived, 2);
              if (isPayment(id)) {
                List<Fact> told = arrived(stripe.story(id), inbox);
                findings.addAll(
                    PaymentAudit.differences(
                        id,
                        told,
                        stripe.truth(id),
                        told.equals(stripe.story(id)),
                        stack.ledger().apply(id)));
              }
            });
  }

  /** After replays and Compare, everything must be as the providers have it. */
  public void checkAtEnd(List<String> messageIds) {
    checkAtEnd(
        messageIds,
        (id, inbox) -> {
          Diary.Page page = diary.page(id);
          checkInbox(facts(id), page, inbox);
          checkRepairs(page);
          for (String handler : stack.handlers()) {
            findings.addAll(
                HandlerAudit.of(facts(id), diary.runs(id, handler), page, stack.hold()));
          }
        });
  }

  /**
   * The same after a disaster, but for what no restore can know. A message with an event between
   * the first backup and the restore is spared the checks of order. Where rows were lost, so were
   * their bodies, and an event that was finished after that backup may come again under its key.
   */
  public void checkAfterDisaster(
      List<String> messageIds, Diary.Moment backup, Diary.Moment restored, boolean lostRows) {
    checkAtEnd(
        messageIds,
        (id, inbox) -> {
          Diary.Page page = diary.page(id);
          // The diary does not see what the operator's own command lists from Stripe.
          if (!lostRows && !stripe.knows(id)) {
            checkInbox(facts(id), page, inbox);
          }
          List<Run> all = List.copyOf(page.runs);
          boolean untouched =
              all.stream().allMatch(run -> run.end().isBefore(backup))
                  || (page.firstSent.values().stream().allMatch(restored::isBefore)
                      && all.stream().allMatch(run -> restored.isBefore(run.start()))
                      && page.rebuilt.isEmpty());
          for (String handler : stack.handlers()) {
            List<Run> runs = diary.runs(id, handler);
            findings.addAll(
                untouched
                    ? HandlerAudit.of(facts(id), runs, page, stack.hold())
                    : HandlerAudit.repeats(runs, last -> lostRows && backup.isBefore(last.end())));
          }
        });
  }

  private void checkAtEnd(
      List<String> messageIds, BiConsumer<String, Map<String, Stored>> checkHandOver) {
    Map<String, Stored> inbox = inbox();
    messageIds.parallelStream()
        .forEach(
            id -> {
              List<Fact> facts = facts(id);
              checkMessage(
                  stripe.knows(id) ? LedgerAudit.impliedBy(id, facts) : bird.truth(id), facts, 7);
              if (isPayment(id)) {
                findings.addAll(
                    PaymentAudit.differences(id, stripe.truth(id), stack.ledger().apply(id)));
              }
              checkHandOver.accept(id, inbox);
            });
    inbox.forEach(
        (id, row) -> {
          if (!Set.of("done", "test").contains(row.status())) {
            findings.add(Finding.wrong(2, "row " + id + " is still " + row.status()));
          }
        });
    Stream.concat(bird.forgedMessageIds().stream(), Stream.of(StripeSimulator.FORGED))
        .filter(id -> stack.ledger().apply(id).isPresent())
        .forEach(id -> findings.add(Finding.wrong(1, id + " was forged, and is in the ledger")));
  }

  public List<Finding> findings() {
    return List.copyOf(findings);
  }

  private List<Fact> facts(String id) {
    return stripe.knows(id) ? stripe.facts(id) : bird.facts(id);
  }

  private static boolean isPayment(String id) {
    return id.startsWith("pi_");
  }

  /** A delivery that was answered 503 may have been stored all the same. */
  private List<Fact> arrived(List<Fact> facts, Map<String, Stored> inbox) {
    return facts.stream()
        .filter(
            fact -> {
              Diary.Page page = diary.page(fact.messageId());
              return page.acknowledged.containsKey(Name.of(fact))
                  || (page.firstSent.containsKey(Name.of(fact))
                      && inbox.containsKey(fact.webhookId()));
            })
        .toList();
  }

  private void checkInbox(List<Fact> facts, Diary.Page page, Map<String, Stored> inbox) {
    for (Fact fact : facts) {
      Stored row = inbox.get(fact.webhookId());
      // A listed event of Stripe's has its webhook's id, and the first body stands.
      boolean wasListed = stripe.knows(fact.messageId()) && page.rebuilt.containsKey(Name.of(fact));
      if (page.acknowledged.containsKey(Name.of(fact))
          && (row == null || (row.body() != fact.body().hashCode() && !wasListed))) {
        findings.add(Finding.lost(2, Name.of(fact) + " was acknowledged, and is not in the inbox"));
      }
    }
  }

  /** The ledger and every handler have these facts, each under one key of its own. */
  private void checkMessage(Truth truth, List<Fact> facts, int completeness) {
    Optional<Message> ours = stack.ledger().apply(truth.id());
    findings.addAll(LedgerAudit.differences(truth, ours, completeness));
    Map<Name, Set<String>> keys = new HashMap<>();
    for (String handler : stack.handlers()) {
      Set<Name> had = had(truth.id(), handler);
      facts.stream()
          .map(Name::of)
          .filter(event -> !had.contains(event))
          .forEach(event -> findings.add(Finding.lost(5, handler + " never got " + event)));
      for (Run run : diary.runs(truth.id(), handler)) {
        keys.computeIfAbsent(run.event(), event -> new HashSet<>()).add(run.key());
      }
    }
    Set<String> counted = new HashSet<>();
    ours.ifPresent(message -> message.timeline().forEach(item -> counted.add(item.key())));
    keys.forEach(
        (event, used) -> {
          if (used.size() > 1 || !counted.removeAll(used)) {
            findings.add(Finding.wrong(5, event + " came under keys not its own: " + used));
          }
        });
  }

  private void checkRepairs(Diary.Page page) {
    page.rebuilt.forEach(
        (event, at) -> {
          Diary.Moment delivered = page.acknowledged.get(event);
          if (delivered != null && delivered.isBefore(at)) {
            findings.add(Finding.wrong(7, "Compare rebuilt " + event + ", which was delivered"));
          }
        });
  }

  private Set<Name> had(String messageId, String handler) {
    return diary.runs(messageId, handler).stream()
        .filter(Run::succeeded)
        .map(Run::event)
        .collect(toSet());
  }

  private Map<String, Stored> inbox() {
    Map<String, Stored> rows = new HashMap<>();
    for (Map<String, AttributeValue> item :
        stack.dynamoDb().scanPaginator(scan -> scan.tableName(stack.inboxTable())).items()) {
      AttributeValue body = item.get("body");
      rows.put(
          requireNonNull(item.get("id")).s().replaceFirst("^stripe::", ""),
          new Stored(
              body == null ? 0 : body.b().asUtf8String().hashCode(),
              requireNonNull(item.get("status")).s()));
    }
    return rows;
  }
}
