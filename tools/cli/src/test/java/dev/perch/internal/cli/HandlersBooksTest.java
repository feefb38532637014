package dev.perch.internal.cli;

import static dev.perch.internal.cli.Bookkeeper.intent;
import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.api.Books;
import dev.perch.api.DoNotRetryException;
import dev.perch.internal.config.Config;
import dev.perch.internal.core.books.Question;
import dev.perch.internal.core.inbox.Row;
import dev.perch.internal.core.inbox.Status;
import dev.perch.internal.engine.ledger.HandlerStates;
import dev.perch.internal.operations.DriftView;
import dev.perch.internal.ports.Page;
import dev.perch.internal.ports.Query;
import dev.perch.internal.rig.TestHandlers;
import dev.perch.internal.template.Deployed;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ledger against what a handler says that its own books hold. */
class HandlersBooksTest {
  private static final String ONE_CENT =
      "the books of orders have 19.98 USD for order-1, but the ledger has 19.99 USD";

  @AutoClose private Rig rig;
  private final Bookkeeper books = new Bookkeeper();

  @BeforeEach
  void deploy() throws IOException {
    rig =
        new Rig(
            Config.parse(
                "providers: {stripe: {preset: stripe, mode: live}, sandbox: {preset: stripe, mode: test}}"),
            "ReferenceMember=order_id");
    rig.deployOnly(List.of(books));
  }

  private String store(String type, String members) {
    return store(Bookkeeper.arriving(rig, "stripe", type, members));
  }

  private String store(Row row) {
    rig.inbox.add(row);
    return row.id();
  }

  private void send(String type, String members) {
    rig.work(store(type, members));
  }

  private void pay(String id, String reference) {
    send("payment_intent.created", intent(id, reference, "requires_payment_method", 0, "usd"));
    send("payment_intent.succeeded", intent(id, reference, "succeeded", 1999, "usd"));
  }

  private static String refund(long amount) {
    return "'id':'ch_1','payment_intent':'pi_1','currency':'usd','status':'succeeded','amount':1999,'amount_captured':1999,'amount_refunded':"
        + amount;
  }

  /** With no sweep, so only wake-ups count. */
  private void pass(int seconds) {
    for (int gone = 0; gone < seconds; gone += 5) {
      rig.clock.advance(Duration.ofSeconds(5));
      rig.drain();
    }
  }

  private List<String> drift() {
    return DriftView.since(rig.deployment, null, Instant.EPOCH, null, 100).stream()
        .map(
            each ->
                each.messageId()
                    + " "
                    + each.outcome()
                    + ": "
                    + String.join("; ", each.differences()))
        .toList();
  }

  private void assertAgreed() {
    assertThat(books.asked).isNotEmpty();
    assertThat(drift()).isEmpty();
    assertThat(rig.inbox.all(Status.DEADLINE)).isEmpty();
  }

  @Test
  void a_handler_that_is_wrong_by_one_cent_raises_drift_which_closes_once_the_books_are_mended() {
    books.offBy = -1;
    pay("pi_1", "order-1");

    pass(25);
    assertThat(drift()).containsExactly("pi_1 unrepairable: " + ONE_CENT);
    assertThat(rig.succeeds("drift").out()).contains("stripe", "pi_1", ONE_CENT);
    assertThat(rig.succeeds("drift", "--json").json().get(0).fieldNames())
        .toIterable()
        .containsExactly("message_id", "provider", "found_at", "differences", "outcome");
    rig.settle(Duration.ofHours(6));
    assertThat(rig.metric("Drift")).containsExactly(1);
    assertThat(books.asked).hasSizeBetween(5, 30);

    books.orders.put("order-1", new Books.Net("USD", 1999));
    rig.settle(Duration.ofMinutes(62));
    assertThat(drift()).containsExactly("pi_1 closed: " + ONE_CENT);
    assertThat(rig.inbox.all(Status.DEADLINE)).isEmpty();
  }

  @Test
  void right_books_are_asked_once_for_each_burst_of_events() {
    pay("pi_1", "order-1");
    send("charge.succeeded", refund(0));
    pass(120);
    assertThat(books.asked).containsExactly("order-1");

    send("charge.refunded", refund(500));
    pass(120);
    assertThat(books.asked).hasSize(2);
    assertAgreed();
  }

  @Test
  void a_stack_that_keeps_no_books_has_no_questions() {
    rig.deployOnly(List.of(TestHandlers.handler("plain", event -> {})));
    pay("pi_1", "order-1");

    assertThat(rig.inbox.scan()).hasSize(2).noneMatch(Question::is);
  }

  @Test
  void a_paid_order_that_the_books_lack_is_drift_but_not_an_unpaid_one_or_anothers_reference() {
    books.answering =
        reference -> reference.startsWith("order-") ? Books.NO_SUCH_ORDER : Books.NOT_MINE;
    pay("pi_1", "order-1");
    pay("pi_2", "donation");
    send("payment_intent.created", intent("pi_3", "order-3", "requires_payment_method", 0, "usd"));

    pass(25);
    assertThat(books.asked).hasSize(3);
    assertThat(drift())
        .containsExactly(
            "pi_1 unrepairable: the books of orders have no order-1, but the ledger has 19.99 USD");
  }

  @Test
  void an_order_has_the_net_of_all_its_live_payments_in_each_currency() {
    send(
        "checkout.session.expired",
        "'id':'cs_1','mode':'payment','status':'expired','payment_status':'unpaid','currency':'eur','amount_total':1999,'client_reference_id':'order-1'");
    rig.work(
        store(
            Bookkeeper.arriving(
                rig,
                "sandbox",
                "payment_intent.created",
                intent("pi_t", "order-1", "succeeded", 7, "usd"))));
    pay("pi_1", "order-1");
    pass(25);
    assertAgreed();

    pay("pi_2", "order-1");
    send("payment_intent.created", intent("pi_3", "order-1", "succeeded", 500, "jpy"));
    pass(25);
    assertThat(drift())
        .singleElement()
        .asString()
        .endsWith("have 500 JPY for order-1, but the ledger has 500 JPY and 39.98 USD");
  }

  @Test
  void an_invoice_beside_its_intent_is_the_same_money() {
    send(
        "invoice.paid",
        "'id':'in_1','status':'paid','currency':'usd','amount_due':1999,'amount_paid':1999,'metadata':{'order_id':'order-1'}");
    pay("pi_1", "order-1");
    send("charge.refunded", refund(500));

    pass(25);
    assertAgreed();
  }

  @Test
  void a_payment_whose_amount_is_unknown_is_not_compared() {
    send(
        "payment_intent.created",
        "'id':'pi_1','currency':'usd','status':'succeeded','metadata':{'order_id':'order-1'}");

    pass(25);
    assertThat(books.asked).isEmpty();
    assertThat(rig.logs).anyMatch(line -> line.contains("unknown_amount"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"refund.created", "charge.dispute.funds_withdrawn"})
  void money_that_goes_back_before_any_is_known_to_have_come_is_compared_once_it_has(String type) {
    send("payment_intent.created", intent("pi_1", "order-1", "requires_capture", 0, "usd"));
    send(
        type,
        "'payment_intent':'pi_1','charge':'ch_1','currency':'usd','amount':500,"
            + (type.startsWith("refund")
                ? "'id':'re_1','status':'succeeded'"
                : "'id':'dp_1','status':'lost','balance_transactions':[{'id':'txn_1','amount':-500,'currency':'usd','created':1}]"));

    rig.settle(Duration.ofHours(1));
    assertThat(books.orders).containsEntry("order-1", new Books.Net("usd", -500));
    assertThat(drift()).isEmpty();

    send("payment_intent.succeeded", intent("pi_1", "order-1", "succeeded", 1999, "usd"));
    pass(25);
    assertThat(books.orders).containsEntry("order-1", new Books.Net("usd", 1499));
    assertAgreed();
  }

  @Test
  void the_order_that_a_payment_has_left_is_asked_about_too() {
    pay("pi_1", "order-1");
    pass(25);
    send("payment_intent.updated", intent("pi_1", "order-2", "succeeded", 1999, "usd"));

    pass(25);
    assertThat(drift())
        .containsExactly(
            "pi_1 unrepairable: the books of orders have 19.99 USD for order-1, but the ledger has nothing");
  }

  @Test
  void a_payment_that_the_index_has_yet_to_list_is_counted() {
    rig.intercept(
        Deployed.WORKER,
        call ->
            call.argument(Query.class)
                    .filter(query -> "by-reference".equals(query.index()))
                    .isPresent()
                ? new Page<>(List.of(), null)
                : call.send());
    pay("pi_1", "order-1");

    pass(25);
    assertAgreed();
  }

  @ParameterizedTest
  @ValueSource(strings = {"held", "retrying", "paused", "unseen", "unseen, of another payment"})
  void nothing_is_asked_while_an_event_is_unfinished(String how) {
    pay("pi_1", "order-1");
    switch (how) {
      case "held" ->
          send("payment_intent.canceled", intent("pi_2", "order-1", "canceled", 0, "usd"));
      case "retrying" -> {
        books.before = event -> TestHandlers.failIf(true);
        send("charge.refunded", refund(500));
      }
      case "paused" -> rig.succeeds("pause", "--handler", "orders");
      case "unseen" -> store("charge.refunded", refund(500));
      default -> store("payment_intent.created", intent("pi_2", "order-1", "processing", 0, "usd"));
    }
    pass(120);
    assertThat(books.asked).isEmpty();

    books.before = event -> {};
    books.answering =
        reference ->
            new Books.Net("usd", List.of("retrying", "unseen").contains(how) ? 1499 : 1999);
    rig.perch("resume", "--handler", "orders");
    rig.settle();
    assertAgreed();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void an_event_that_overtakes_the_question_raises_no_drift(boolean isSilent) {
    pay("pi_1", "order-1");
    books.answering =
        reference -> {
          books.answering = books::held;
          Row refund = Bookkeeper.arriving(rig, "stripe", "charge.refunded", refund(500));
          rig.work(store(isSilent ? refund.silent() : refund));
          books.orders.put(reference, new Books.Net("usd", 1499));
          return books.held(reference);
        };

    pass(60);
    assertThat(books.asked).hasSize(2);
    assertAgreed();
  }

  @Test
  void an_answer_that_agrees_does_not_stand_for_an_event_that_came_meanwhile() {
    pay("pi_1", "order-1");
    books.answering =
        reference -> {
          books.answering = books::held;
          books.offBy = 1;
          send("charge.refunded", refund(500));
          return new Books.Net("usd", 1999);
        };

    pass(60);
    assertThat(drift()).singleElement().asString().contains("15.00 USD", "14.99 USD");
  }

  @Test
  void history_that_runs_no_handler_asks_nothing() {
    rig.work(
        store(
            Bookkeeper.arriving(
                    rig,
                    "stripe",
                    "payment_intent.succeeded",
                    intent("pi_1", "order-1", "succeeded", 1999, "usd"))
                .silent()));

    assertThat(rig.message("stripe::pi_1").payment()).isPresent();
    assertThat(rig.inbox.scan()).noneMatch(Question::is);
  }

  @Test
  void what_a_dead_event_left_undone_is_drift_until_its_redrive() {
    pay("pi_1", "order-1");
    books.before =
        event -> {
          throw new DoNotRetryException("no");
        };
    send("charge.refunded", refund(500));
    pass(25);
    assertThat(drift()).singleElement().asString().contains("unrepairable", "14.99 USD");

    books.before = event -> {};
    rig.succeeds("redrive", "--status", "dead");
    pass(30);
    assertThat(drift()).singleElement().asString().contains("closed");
  }

  @Test
  void reconcile_raises_and_closes_it_within_its_run() {
    books.offBy = -1;
    pay("pi_1", "order-1");
    rig.perch("reconcile", "--dry-run");
    assertThat(books.asked).isEmpty();

    Ran wrong = rig.perch("reconcile");
    assertThat(wrong.out()).contains("1 difference cannot be repaired");
    assertThat(wrong.code()).isEqualTo(1);

    books.orders.put("order-1", new Books.Net("usd", 1999));
    rig.succeeds("reconcile");
    assertThat(drift()).containsExactly("pi_1 closed: " + ONE_CENT);
  }

  @Test
  void books_that_do_not_answer_are_retried_and_then_alarm_while_events_go_on() {
    books.answering =
        reference -> {
          throw new IOException("no table for " + reference + " of ada@example.com");
        };
    pay("pi_1", "order-1");
    pass(300);
    assertThat(drift()).isEmpty();

    pass(90);
    assertThat(drift())
        .singleElement()
        .asString()
        .contains("unrepairable", "gave no answer for order-1", "no table for order-1")
        .doesNotContain("ada@");
    assertThat(rig.metric("Drift")).containsExactly(1);
    assertThat(rig.logs).noneMatch(line -> line.contains("order-1"));
    pay("pi_2", "order-2");
    assertThat(books.orders).containsKey("order-2");

    rig.settle(Duration.ofMinutes(10));
    rig.clock.advance(Duration.ofDays(31));
    rig.settle();
    assertThat(rig.inbox.all(Status.DEADLINE)).isEmpty();
    assertThat(drift()).hasSize(2).allMatch(each -> each.contains("unrepairable"));
  }

  @Test
  void books_that_hang_time_out_and_rest_no_handler() {
    books.answering =
        reference ->
            new CountDownLatch(1).await(1, TimeUnit.MINUTES) ? Books.NOT_MINE : Books.NO_SUCH_ORDER;
    for (int i = 0; i < 10; i++) {
      pay("pi_" + i, "order-" + i);
    }

    pass(25);
    assertThat(rig.logs).filteredOn(line -> line.contains("books_failed")).hasSize(10);
    assertThat(new HandlerStates(rig.platform.ledgerTable()).read().byName()).isEmpty();
  }

  @Test
  void a_question_whose_worker_dies_each_time_alarms() {
    pay("pi_1", "order-1");
    books.answering =
        reference -> {
          rig.failCalls(Deployed.WORKER, call -> true);
          return Books.NOT_MINE;
        };
    for (int i = 0; i < 7; i++) {
      rig.stopIntercepting();
      rig.clock.advance(Duration.ofHours(1));
      rig.work(Question.id("orders", "order-1"));
    }

    assertThat(books.asked).hasSize(6);
    assertThat(drift()).singleElement().asString().endsWith("the worker stopped while it asked");
  }

  @Test
  void a_question_is_no_event() {
    pay("pi_1", "order-1");
    pass(25);
    pay("pi_2", "order-2");

    assertThat(rig.inbox.scan()).filteredOn(Question::is).hasSize(2);
    assertThat(rig.succeeds("events", "list", "--status", "pending,deadline,done,test").out())
        .contains("payment_intent")
        .doesNotContain("books");
    assertThat(rig.succeeds("export", "events").out().lines()).hasSize(4);
    assertThat(rig.perch("redrive", Question.id("orders", "order-2")).err())
        .contains("There is no event");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--to ada@example.com", "--provider stripe --message pi_1"})
  void an_erasure_leaves_nothing_of_a_reference_that_is_an_address(String whom) {
    books.offBy = -1;
    pay("pi_1", "ada@example.com");
    pass(25);
    assertThat(drift()).singleElement().asString().contains("unrepairable", "ada@example.com");

    rig.succeeds(("erase --yes " + whom).split(" "));
    assertThat(rig.everythingStored())
        .doesNotContain("ada@", Question.id("orders", "ada@example.com"));
    send("payment_intent.succeeded", intent("pi_1", "ada@example.com", "succeeded", 1998, "usd"));
    assertThat(rig.inbox.scan()).noneMatch(Question::is);
    assertThat(drift()).singleElement().asString().contains("closed", "no longer stored");
  }

  @Test
  void drift_closes_when_its_handler_stops_keeping_books() {
    books.offBy = -1;
    pay("pi_1", "order-1");
    pass(25);

    rig.deployOnly(List.of(TestHandlers.handler("orders", event -> {})));
    rig.settle();
    assertThat(drift()).containsExactly("pi_1 closed: " + ONE_CENT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"InboxTable", "LedgerTable"})
  void a_question_outlasts_the_loss_of_a_table_and_a_restore_brings_back_no_erased_reference(
      String lost) {
    books.offBy = -1;
    pay("pi_1", "order-1");
    pay("pi_2", "ada@example.com");
    Tables tables = new Tables(rig);
    String copy = tables.copy(lost);
    rig.succeeds("erase", "--to", "ada@example.com", "--yes");
    tables.empty(lost);
    pass(60);
    assertThat(books.asked).isEmpty();

    rig.succeeds("restore", lost.equals("InboxTable") ? "--inbox" : "--ledger", copy);
    assertThat(rig.everythingStored()).doesNotContain("ada@");
    rig.settle(Duration.ofHours(2));
    assertThat(drift()).containsExactly("pi_1 unrepairable: " + ONE_CENT);
  }
}
