package dev.perch.internal.people;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.core.Json;
import dev.perch.internal.core.event.Addresses;
import dev.perch.internal.core.event.Ids;
import dev.perch.internal.core.event.ProviderEvent;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Whom an event of Bird's names, beyond the one address that its subject is indexed under. */
public final class Parties {
  private static final List<String> PLACES = List.of("from", "to", "recipient", "join_request");

  /** A number, and the id that WhatsApp gives its holder. Later events may have only that id. */
  public record Link(Person number, Person bsuid) {}

  private Parties() {}

  public static List<Link> links(ProviderEvent event) {
    return PLACES.stream()
        .map(event.data()::path)
        .flatMap(
            party ->
                Json.word(party, "phone_number")
                    .flatMap(
                        number ->
                            Json.word(party, "bsuid")
                                .map(id -> new Link(Person.at(number), Person.at(id))))
                    .stream())
        .toList();
  }

  /** A group's member in a receipt, or the second address of a verification. Never the sender. */
  public static List<Person> others(ProviderEvent event) {
    JsonNode data = event.data();
    return Stream.of(
            Json.word(data, "recipient", "phone_number"),
            Json.word(data, "recipient", "bsuid"),
            Json.word(data, "to", "email"))
        .flatMap(Optional::stream)
        .filter(address -> !event.address().equals(Optional.of(Addresses.normalise(address))))
        .map(Person::at)
        .toList();
  }

  /** Whether it is the receipt of one member of a group. */
  public static boolean isReceipt(ProviderEvent event) {
    return event.origin().twinKey() != null && !event.entryKey().participant().isEmpty();
  }

  /** The members of {@code data} that hold the workspace's own address. */
  public static Set<String> ownMembers(ProviderEvent event) {
    if (event.address().isEmpty() && event.channel().isEmpty()) {
      return Set.of();
    }
    boolean isInbound =
        event.type().endsWith("received")
            || event.type().endsWith(".reacted")
            || Json.text(event.data(), "direction").filter("inbound"::equals).isPresent();
    // An email that came to several addresses does not say which is the workspace's.
    boolean hasOthers = isInbound && Json.items(event.data(), "to").size() > 1;
    return hasOthers ? Set.of() : Set.of(isInbound ? "to" : "from", "originator", "sender_scope");
  }

  /** Whom it names in what its sender added, or anywhere if it is not Bird's. */
  static List<Person> inPassing(ProviderEvent event) {
    boolean isBirds = event.provider().equals(Ids.BIRD);
    JsonNode data = event.data();
    String text = isBirds ? data.path("metadata") + " " + data.path("reference") : event.json();
    return Stream.concat(
            new Mention.Text(text).people().stream(),
            isBirds && !isReceipt(event) ? others(event).stream() : Stream.empty())
        .toList();
  }
}
