package dev.perch.internal.console;

import dev.perch.internal.console.view.ConsentCard;
import dev.perch.internal.console.view.Links;
import dev.perch.internal.console.view.Matches;
import dev.perch.internal.console.view.Paged;
import dev.perch.internal.console.view.Shown;
import dev.perch.internal.core.consent.ConsentRecord;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.core.provider.Provider;
import dev.perch.internal.engine.people.ConsentChecks;
import dev.perch.internal.engine.people.Person;
import dev.perch.internal.engine.reader.MessageLookup;
import dev.perch.internal.engine.reader.MessageLookup.Found;
import dev.perch.internal.engine.reader.MessageView;
import dev.perch.internal.operations.Deployment;
import dev.perch.internal.operations.EventView;
import dev.perch.internal.operations.Events;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Any text can be an id, an address, a customer or a reference, so it is looked for as each. */
record SearchPage(Deployment deployment, MessageLookup lookup, Events events, Html html) {
  private static final int MOST_COUNTED = 100;
  private static final List<String> PLACES = List.of("address", "customer", "reference");

  /** One of the lists that some text may have. */
  private record Place(String name, String text, String title, Function<String, Found> source) {}

  /** A sole match is opened, unless there is a person's consent to show too. */
  Response show(Request request) {
    String text = request.text("q");
    String only = request.choice("in", PLACES);
    if (text.isEmpty()) {
      return Response.seeOther("/");
    }
    Optional<Person> person = personIn(text);
    boolean isWhole = only.isEmpty() && isFirst(request);
    List<Matches> matches = new ArrayList<>();
    List<EventView> event = List.of();
    if (isWhole) {
      event =
          deployment.providersEver().stream()
              .flatMap(provider -> events.find(Ids.of(provider, text)).stream())
              .toList();
      Found byId = new Found(lookup.byAnyId(text), null);
      matches.add(new Matches("With this id", paged(byId, "", "", Shown::of)));
    }
    for (Place place : places(text, person, only)) {
      String link = Links.with(Links.search(place.text()), "in", place.name());
      Function<MessageView, Shown> shown =
          subject -> Shown.about(subject, recipient -> isOf(person, recipient));
      matches.add(
          new Matches(
              place.title(),
              request.page(after -> paged(place.source().apply(after), link, after, shown))));
    }
    matches.removeIf(each -> each.found().items().isEmpty() && each.found().next() == null);

    Optional<ConsentCard> consent = person.filter(any -> isWhole).flatMap(this::consentOf);
    List<String> links =
        Stream.concat(
                event.stream().map(each -> Links.event(each.provider(), each.id())),
                matches.stream().flatMap(each -> each.found().items().stream()).map(Shown::link))
            .distinct()
            .toList();
    if (isWhole && consent.isEmpty() && links.size() == 1) {
      return Response.seeOther(links.get(0));
    }
    return html.page(
        "search",
        Map.of(
            "query", text,
            "events", event,
            "matches", matches,
            "consent", consent,
            "lacksCountry", person.filter(Person::lacksCountry).isPresent(),
            "unseen", links.isEmpty() ? deployment.inbox().count(Status.NEW, MOST_COUNTED) : 0));
  }

  /** A payment and its invoice may both be found, and are one row. */
  static Paged<Shown> paged(
      Found found, String link, String after, Function<MessageView, Shown> shown) {
    Map<String, Shown> rows = new LinkedHashMap<>();
    found.messages().stream().map(shown).forEach(row -> rows.putIfAbsent(row.link(), row));
    return new Paged<>(List.copyOf(rows.values()), link, after.isEmpty(), found.nextCursor());
  }

  /** A reference is often typed in another case. */
  private List<Place> places(String text, Optional<Person> person, String only) {
    List<Place> places = new ArrayList<>();
    person.ifPresent(
        who ->
            places.add(
                new Place("address", text, "With this address", after -> byPerson(who, after))));
    places.add(
        new Place(
            "customer",
            text,
            "Of this customer",
            after -> lookup.byCustomer(text, null, after, Paged.SIZE)));
    Stream.of(text, text.toLowerCase(Locale.ROOT), text.toUpperCase(Locale.ROOT))
        .distinct()
        .limit(only.isEmpty() ? Long.MAX_VALUE : 1)
        .forEach(
            spelling ->
                places.add(
                    new Place(
                        "reference",
                        spelling,
                        "With the reference " + spelling,
                        after -> lookup.byReference(spelling, null, after, Paged.SIZE))));
    return places.stream().filter(place -> only.isEmpty() || place.name().equals(only)).toList();
  }

  /** An opt-out has its person's address too, and is shown with their consent instead. */
  private Found byPerson(Person person, String after) {
    Found found = lookup.byPerson(person, after, Paged.SIZE);
    return new Found(
        found.messages().stream().filter(each -> !isAnOptOut(each)).toList(), found.nextCursor());
  }

  private boolean isAnOptOut(MessageView subject) {
    List<String> types =
        deployment
            .providers()
            .find(subject.provider())
            .map(Provider::consentTypes)
            .orElse(List.of());
    return subject.channel() == null
        && subject.timeline().stream().anyMatch(moment -> types.contains(moment.type()));
  }

  private Optional<ConsentCard> consentOf(Person person) {
    List<ConsentRecord> records = deployment.people().reader().records(person);
    return !records.isEmpty() || (person.isAddress() && !person.lacksCountry())
        ? Optional.of(ConsentCard.of(person, records, ConsentChecks.read(deployment.ledgerTable())))
        : Optional.empty();
  }

  private static boolean isOf(Optional<Person> person, MessageView.Recipient recipient) {
    String address = recipient.address();
    return address != null && person.filter(Person.at(address)::is).isPresent();
  }

  private static boolean isFirst(Request request) {
    return request.text("after").isEmpty() && request.text("page").matches("1?");
  }

  private Optional<Person> personIn(String text) {
    try {
      return Optional.of(lookup.person(text, null));
    } catch (IllegalArgumentException notAnAddress) {
      return Optional.empty();
    }
  }
}
