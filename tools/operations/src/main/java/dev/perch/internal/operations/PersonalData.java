package dev.perch.internal.operations;

import static java.util.Objects.requireNonNullElse;

import dev.perch.internal.core.Keys;
import dev.perch.internal.core.Times;
import dev.perch.internal.core.books.Question;
import dev.perch.internal.core.event.Labels;
import dev.perch.internal.core.event.ProviderEvent;
import dev.perch.internal.core.event.Subject;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.provider.Provider;
import dev.perch.internal.core.state.Entry;
import dev.perch.internal.core.state.Head;
import dev.perch.internal.engine.inbox.Inbox;
import dev.perch.internal.engine.ledger.Kind;
import dev.perch.internal.engine.ledger.LedgerKeys;
import dev.perch.internal.engine.ledger.LedgerReader;
import dev.perch.internal.engine.people.Mention;
import dev.perch.internal.engine.people.NamedPeople;
import dev.perch.internal.engine.people.Person;
import dev.perch.internal.engine.people.PersonLinks;
import dev.perch.internal.ports.Item;
import dev.perch.internal.ports.ServiceException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the stack holds about one person, which is what an export gives and an erasure removes.
 * It is filled from several threads.
 */
final class PersonalData {
  /** The person, and then the numbers and WhatsApp ids that are theirs too. */
  final List<Person> identities;

  /** The subjects that are indexed under them. */
  final Set<Subject> subjects = ConcurrentHashMap.newKeySet();

  /** The messages, payments and other subjects that name them in some other place. */
  final Set<Subject> naming = ConcurrentHashMap.newKeySet();

  /** The rows that name them, beside those that their subjects' entries lead to. */
  final Set<String> rowIds = ConcurrentHashMap.newKeySet();

  /** The entries of their receipts in groups, whose keys are hashes of their address. */
  final Set<Entry> receipts = ConcurrentHashMap.newKeySet();

  /** The keys of the ledger's items that name them. */
  final Queue<Item> items = new ConcurrentLinkedQueue<>();

  /** Whether a message's tags name them, and so its day's totals may. */
  final AtomicBoolean inTags = new AtomicBoolean();

  /** Rows that have their number without its country code. */
  final Set<String> doubtful = new ConcurrentSkipListSet<>();

  /** The references that may have been made from their address, or be someone else's. */
  final Map<Subject, String> doubtfulReferences = new ConcurrentHashMap<>();

  /** A row that has the address as the workspace's own, as every other row may. */
  final AtomicReference<@Nullable String> asSender = new AtomicReference<>();

  /** Rows and ledger items that are damaged, and so could not be searched. */
  final Set<String> unsearched = new ConcurrentSkipListSet<>();

  private final Deployment deployment;

  private PersonalData(Deployment deployment, List<Person> identities) {
    this.deployment = deployment;
    this.identities = new CopyOnWriteArrayList<>(identities);
  }

  /** One for each person. An address can be anywhere in a body, so this reads both tables whole. */
  static List<PersonalData> of(Deployment deployment, List<Person> people, Consumer<String> say) {
    Set<String> damaged = ConcurrentHashMap.newKeySet();
    BiConsumer<String, RuntimeException> failed =
        (id, failure) -> {
          if (failure instanceof ServiceException) {
            throw failure;
          }
          damaged.add(id);
        };
    say.accept("Reading the whole inbox");
    List<PersonalData> found =
        find(
            deployment,
            people.stream().map(List::of).toList(),
            visitor -> deployment.inbox().scan(visitor, failed));
    say.accept("Reading the whole ledger");
    deployment
        .ledgerTable()
        .scan(
            item -> {
              // A person's items are found by their keyed hash, and name only senders besides.
              if (!Kind.PERSON.has(item)) {
                Mention.Text text = Naming.in(item);
                found.forEach(each -> each.consider(item, text));
              }
            },
            (item, failure) -> failed.accept(item.text(LedgerKeys.PARTITION), failure));
    for (PersonalData each : found) {
      if (each.isEmpty() && deployment.people().reader().records(each.person()).isEmpty()) {
        each.person().requireCountry();
      }
      each.unsearched.addAll(damaged);
    }
    return found;
  }

  /** What some rows and the indexes now have of the same people. */
  static List<PersonalData> again(
      Deployment deployment, List<PersonalData> earlier, List<Row> rows) {
    return find(deployment, earlier.stream().map(each -> each.identities).toList(), rows::forEach);
  }

  Person person() {
    return identities.get(0);
  }

  boolean isEmpty() {
    return Stream.of(subjects, naming, rowIds, receipts, items, doubtful, unsearched)
            .allMatch(Collection::isEmpty)
        && doubtfulReferences.isEmpty()
        && asSender.get() == null;
  }

  boolean isNamedIn(Mention.Text text) {
    return mentionIn(text, false) == Mention.SURE;
  }

  /** The ids of the rows that a subject's entries lead to. */
  static List<String> rowsOf(Deployment deployment, Subject subject) {
    return deployment.ledger().reader().message(subject.messageId()).timeline().stream()
        .filter(entry -> entry.subject().equals(subject))
        .flatMap(entry -> entry.rowIds().stream())
        .toList();
  }

  /** A subject and all the objects of its payment, since they name the payer. */
  static Set<Subject> withParts(Deployment deployment, Subject subject) {
    Set<Subject> all = new LinkedHashSet<>(Set.of(subject));
    boolean isARecipient =
        !subject.part().isEmpty()
            && deployment.providers().ofMessages().contains(subject.provider());
    if (!isARecipient && !deployment.providers().sendsOnlyMessages(subject.provider())) {
      LedgerReader ledger = deployment.ledger().reader();
      for (Head head : ledger.whole(subject.messageId()).heads()) {
        // With the second heads of stored formats 2 to 4.
        ledger.message(head.subject().messageId()).heads().forEach(each -> all.add(each.subject()));
        all.add(head.subject());
      }
    }
    return all;
  }

  private static List<PersonalData> find(
      Deployment deployment, List<List<Person>> known, Consumer<Consumer<Row>> rows) {
    List<PersonalData> all =
        known.stream().map(people -> new PersonalData(deployment, people)).toList();
    PersonLinks links = deployment.people().links();
    for (PersonalData each : all) {
      links.aliasesOf(each.person()).forEach(each::include);
      links.returnedAliasesOf(each.person(), deployment.inbox()).forEach(each::include);
    }
    IntSupplier identities = () -> all.stream().mapToInt(each -> each.identities.size()).sum();
    int searchedFor;
    do {
      searchedFor = identities.getAsInt();
      // The inbox before the index, or a row that the worker finished in between would be in
      // neither.
      rows.accept(
          row -> {
            Naming naming = Naming.in(row, deployment.providers());
            all.forEach(each -> each.consider(naming));
          });
      all.forEach(PersonalData::followIndexes);
    } while (identities.getAsInt() > searchedFor);
    return all;
  }

  private void followIndexes() {
    Inbox inbox = deployment.inbox();
    for (Person person : identities) {
      inbox
          .findAll(deployment.people().links().rowsNaming(person).distinct().toList())
          .map(row -> Naming.in(row, deployment.providers()))
          .forEach(this::consider);
      deployment.ledger().reader().subjectsAt(person.spellings()).forEach(subjects::add);
    }
    // Stored format 1 has no links, and its bodies show them.
    deployment.ledger().byDay().heads(subjects).stream()
        .filter(head -> "whatsapp".equals(head.state().labels().channel()))
        .flatMap(head -> inbox.findAll(rowsOf(deployment, head.subject())))
        .flatMap(row -> row.event().stream())
        .forEach(
            event -> {
              List<NamedPeople.Link> links = deployment.people().namedIn(event).links();
              noteLinks(links);
              if (isOfAnotherHolder(links)) {
                subjects.remove(event.subject());
              }
            });
  }

  private void consider(Naming named) {
    Row row = named.row();
    if (Question.is(row)) {
      // It has only a copy of a payment's reference, and goes with that payment.
      return;
    }
    noteLinks(named.links());
    if (isOfAnotherHolder(named.links())) {
      return;
    }
    if (named.person().filter(this::includes).isPresent()) {
      subjects.add(Events.subjectOf(row).orElseThrow());
      rowIds.add(row.id());
      return;
    }
    boolean isParty = named.others().stream().anyMatch(this::includes);
    Mention mention = isParty ? Mention.SURE : mentionIn(named.text(), named.mayHaveAnyId());
    if (mention == Mention.SURE) {
      rowIds.add(row.id());
      row.event().ifPresent(event -> noteSubjectOf(row, event, isParty));
    } else if (isNamedIn(named.own())) {
      asSender.set(row.id());
    } else if (mention == Mention.DOUBTFUL && row.body() != null) {
      doubtful.add(row.id());
    }
  }

  /**
   * A group's message is not one member's. Nor need a described subject be one person's: it may be
   * a repository.
   */
  private void noteSubjectOf(Row row, ProviderEvent event, boolean isParty) {
    if (NamedPeople.isReceipt(event)) {
      deployment.ledger().entries().of(row).filter(entry -> isParty).ifPresent(receipts::add);
    } else if (event.facts().billing().kind() != null
        || deployment
            .providers()
            .find(row.provider())
            .filter(Provider::hasPersonalSubjects)
            .isPresent()) {
      naming.add(Events.subjectOf(row).orElseThrow());
      event
          .facts()
          .billing()
          .links()
          .forEach(link -> naming.add(Subject.of(row.provider(), link.id())));
    }
  }

  private void consider(Item item, Mention.Text text) {
    LedgerReader ledger = deployment.ledger().reader();
    ledger.entriesIn(item).filter(this::isTheirReceipt).forEach(receipts::add);
    if (isNamedIn(text)) {
      items.add(LedgerKeys.of(item));
      // An event's id says nothing of whose subject it is.
      if (isNamedIn(Naming.in(LedgerReader.withoutEntries(item)))) {
        ledger.asHead(item).ifPresent(this::consider);
      }
    } else if (Mention.isJoinedToAWord(person(), text)) {
      ledger.asHead(item).ifPresent(this::considerReference);
    }
  }

  /** One that names its message's own recipient is that person's. */
  private void considerReference(Head head) {
    Labels labels = head.state().labels();
    String reference = requireNonNullElse(labels.reference(), "");
    Mention.Text text = new Mention.Text(reference);
    if (Mention.isJoinedToAWord(person(), text)
        && (labels.address() == null
            || Mention.of(Person.at(labels.address()), text) != Mention.SURE)) {
      doubtfulReferences.put(head.subject(), reference);
    }
  }

  private void consider(Head head) {
    // One that is indexed under their number is among their subjects, unless it is another
    // holder's.
    if (!isIndexedUnderThem(head)) {
      naming.add(head.subject());
    }
    if (isNamedIn(new Mention.Text(head.state().labels().tags().toString()))) {
      inTags.set(true);
    }
  }

  boolean isIndexedUnderThem(Head head) {
    return Optional.ofNullable(head.state().labels().address())
        .map(Person::at)
        .filter(this::includes)
        .isPresent();
  }

  /** The hash is of the provider's own spelling, which for a WhatsApp id is in capitals. */
  private boolean isTheirReceipt(Entry entry) {
    return !entry.participant().isEmpty()
        && identities.stream()
            .flatMap(person -> person.spellings().stream())
            .flatMap(spelling -> Stream.of(spelling, spelling.toUpperCase(Locale.ROOT)))
            .anyMatch(
                spelling ->
                    Keys.hash(entry.subject().messageId(), spelling).equals(entry.participant()));
  }

  private Mention mentionIn(Mention.Text text, boolean anyId) {
    return identities.stream()
        .filter(person -> anyId || person.isDistinctive())
        .map(person -> Mention.of(person, text))
        .reduce(Mention.NONE, Times::max);
  }

  private void noteLinks(List<NamedPeople.Link> links) {
    for (NamedPeople.Link link : links) {
      if (link.number().is(person()) || link.alias().is(person())) {
        include(link.number());
        include(link.alias());
      }
    }
  }

  /**
   * Numbers change hands. Asked for by WhatsApp's id, a person is not whoever else has had their
   * number.
   */
  private boolean isOfAnotherHolder(List<NamedPeople.Link> links) {
    return !person().isAddress()
        && links.stream().anyMatch(link -> includes(link.number()) && !link.alias().is(person()));
  }

  private boolean includes(Person person) {
    return identities.stream().anyMatch(person::is);
  }

  private synchronized void include(Person person) {
    if (!includes(person)) {
      identities.add(person);
    }
  }
}
