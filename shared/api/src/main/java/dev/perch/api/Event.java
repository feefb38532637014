package dev.perch.api;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One thing that happened at Bird. Events about messages are also an {@link SmsEvent}, an {@link
 * EmailEvent} or a {@link WhatsAppEvent}.
 */
public interface Event {

  /**
   * 32 hexadecimal digits that name this event for good, across retries, redrives and recovery.
   * Store the key in the same transaction as your effect, and the effect happens exactly once.
   */
  String key();

  /** Bird's type, such as {@code sms.delivered}. Bird adds types without notice. */
  String type();

  /** When it happened, by Bird's or the carrier's clock. */
  Instant timestamp();

  /** The id of the message, or of the other thing (a domain, a preference) that this is about. */
  String messageId();

  /** What Perch keeps order for: the message id and, for email, the recipient's id. */
  String subject();

  /** The whole envelope, as Bird sent it. */
  String json();

  /**
   * A string, number or boolean under {@code data}, as text: {@code data("error", "code")}. Empty
   * when it is absent, null, an array or an object.
   */
  Optional<String> data(String... path);

  /** The subject's state now, which may already include later events. */
  State state();

  /** {@code webhook}, {@code reconciler} or {@code backfill}. More may be added. */
  String source();

  /** 1 at first, and one more after each failure, crash or redrive. */
  int attempt();

  /**
   * Whether handlers were already given an event of this subject that outranks this one. Do not let
   * a late event overwrite what a newer one wrote.
   */
  boolean late();

  /** The types that should have come before this event and did not, earliest first. */
  List<String> missing();
}
