package dev.perch.internal.bird;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.core.compare.Comparison;
import dev.perch.internal.core.compare.MessageList;
import dev.perch.internal.core.event.Channel;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Bird's read APIs for SMS, email and WhatsApp. */
public final class Messages {
  private static final int PAGE = 100;

  private final BirdHttp http;

  public Messages(BirdHttp http) {
    this.http = http;
  }

  /** A page of the messages created from one time up to another; newest first. */
  public BirdHttp.Page list(
      MessageList list, Instant from, @Nullable Instant to, @Nullable Bookmark page) {
    boolean inbound = list == MessageList.INBOUND_EMAIL;
    String bound = inbound ? "received" : "created";
    // Bird's documents disagree on whether created_after is inclusive.
    Map<String, Object> parameters =
        new HashMap<>(Map.of("limit", PAGE, bound + "_after", from.minusMillis(1)));
    if (to != null) {
      parameters.put(bound + "_before", to);
    }
    return http.page(
        inbound ? "/v1/email/inbound-messages" : path(list.channel()), parameters, page);
  }

  /** One message's record; empty once Bird has forgotten it. */
  public Optional<JsonNode> find(Channel channel, String id) {
    return unlessGone(() -> List.of(http.read(path(channel) + "/" + BirdHttp.segment(id)))).stream()
        .findFirst();
  }

  /** A message's timeline and recipients, each fetched at most once and only when asked for. */
  public Comparison.Details details(Channel channel, String id) {
    String message = path(channel) + "/" + BirdHttp.segment(id);
    // Only email's are paged; the others refuse a limit.
    Map<String, ?> paging = channel == Channel.EMAIL ? Map.of("limit", PAGE) : Map.of();
    Map<String, List<JsonNode>> fetched = new HashMap<>();
    Function<String, List<JsonNode>> fetch =
        list ->
            fetched.computeIfAbsent(
                message + list, path -> unlessGone(() -> http.allPages(path, paging)));
    return new Comparison.Details() {
      @Override
      public List<JsonNode> timeline() {
        return fetch.apply("/events");
      }

      @Override
      public List<JsonNode> recipients() {
        return fetch.apply("/recipients");
      }
    };
  }

  /** A message can pass Bird's retention between the list and this call. */
  private static List<JsonNode> unlessGone(Supplier<List<JsonNode>> call) {
    try {
      return call.get();
    } catch (BirdException e) {
      if (e.status() == 404) {
        return List.of();
      }
      throw e;
    }
  }

  private static String path(Channel channel) {
    return "/v1/" + channel.word() + "/messages";
  }
}
