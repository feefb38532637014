package dev.perch.internal.reconciler;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.internal.bird.Bookmark;
import dev.perch.internal.core.Times;
import dev.perch.internal.reconciler.Progress.Cursor;
import dev.perch.internal.stripe.StripeException;
import dev.perch.internal.stripe.StripeHttp.Page;
import dev.perch.internal.stripe.StripeRecords;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Walks one Stripe account's lists by creation time. They are newest first, so a cursor moves only
 * once the last page of its window is checked.
 *
 * @param account empty for the key's own
 * @param start nothing from before it was ever due to be delivered
 */
record Pages(Run run, String account, Instant start, Duration retention, Clock clock) {
  /** One of Stripe's lists. */
  interface Listing {
    Page page(Instant from, Instant to, Optional<String> after);
  }

  static String accountOf(String cursorName) {
    return cursorName.substring(cursorName.indexOf('@') + 1);
  }

  Instant checkedTo(String pass) {
    return cursorOf(pass).checkedTo();
  }

  /** Goes on from a pass's cursor to a time. */
  void onward(String pass, Instant target, Listing listing, Consumer<List<JsonNode>> check) {
    Consumer<Cursor> save =
        cursor -> {
          run.progress().cursors.put(pass + "@" + account, cursor);
          run.save().run();
        };
    Cursor cursor = cursorOf(pass);
    Set<String> followed = new HashSet<>();

    while (cursor.page() != null || cursor.checkedTo().isBefore(target)) {
      Instant from = withinReach(cursor.checkedTo());
      Instant end = requireNonNullElse(cursor.windowEnd(), target);
      Page page;
      try {
        page =
            next(
                listing,
                from,
                end,
                Optional.ofNullable(cursor.page()).map(Bookmark::cursor),
                followed);
      } catch (StripeException e) {
        if (e.status() == 400 || e.status() == 404 || e.status() == 200) {
          // The page's cursor may be the cause, so the window starts over next time.
          save.accept(new Cursor(from, null, null));
        }
        throw e;
      }
      check.accept(page.items());
      cursor =
          page.next()
              .map(id -> new Cursor(from, end, new Bookmark(id, 0, null, null)))
              .orElse(new Cursor(end, null, null));
      followed = cursor.page() == null ? new HashSet<>() : followed;
      save.accept(cursor);
    }
  }

  /** Covers everything from one time to another, and leaves the cursors alone. */
  void between(Instant since, Instant until, Listing listing, Consumer<List<JsonNode>> check) {
    Instant from = withinReach(since);
    Set<String> followed = new HashSet<>();
    Optional<String> after = Optional.empty();
    do {
      Page page = next(listing, from, until, after, followed);
      check.accept(page.items());
      after = page.next();
    } while (after.isPresent());
  }

  private static Page next(
      Listing listing, Instant from, Instant to, Optional<String> after, Set<String> followed) {
    if (after.isPresent() && !followed.add(after.get())) {
      throw new StripeException(200, "the pages of a list go round in a circle");
    }
    return listing.page(from, to, after);
  }

  private Cursor cursorOf(String pass) {
    return run.progress().cursors.getOrDefault(pass + "@" + account, new Cursor(start, null, null));
  }

  /** What Stripe no longer lists, or the ledger has let expire, must not be found missing. */
  private Instant withinReach(Instant time) {
    Duration reach = Times.min(retention, StripeRecords.KEPT);
    Instant earliest = clock.instant().minus(reach);
    if (time.isBefore(earliest.minus(Duration.ofHours(1)))) {
      run.report().noteOnce("Stripe was checked only for the last " + reach.toDays() + " days.");
    }
    return Times.max(time, earliest);
  }
}
