package dev.perch.internal.cli;

import static com.stripe.net.Webhook.Util.computeHmacSha256;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perch.api.Event;
import dev.perch.internal.config.Config;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A stack that takes events made to order from Stripe and a described provider. */
public final class Shop implements AutoCloseable {
  /** An hour before a rig's clock starts. */
  public static final long NINE = 1793696400;

  public static final String PSP =
      """
        psp:
          verify: {scheme: standard-webhooks}
          type: /type
          time: /at
          subjects:
            payment:
              id: /payment
              reference: /order
              phases: [[payment.created], [payment.authorized], [payment.failed, payment.succeeded], [payment.refunded]]
      """;

  public final Rig rig;
  public final List<Event> handled = new CopyOnWriteArrayList<>();
  private int sent;

  public Shop(String stripe, String more, String... parameters) throws IOException {
    this(new Rig(config(stripe, more), parameters));
  }

  public Shop(Rig rig) {
    this.rig = rig;
    for (String provider : List.of("stripe", "psp")) {
      rig.deployment.signingSecret(rig.deployment.providers().named(provider)).write(Rig.SECRET);
    }
    rig.witness.behave(handled::add);
  }

  /** Takes more keys for Stripe's section, and more sections for the file. */
  public static Config config(String stripe, String more) {
    return Config.parse("providers:\n  stripe: {preset: stripe, " + stripe + "}\n" + PSP + more);
  }

  /** JSON is in single quotes. The event gets an id of its own, which this returns. */
  public String stripe(String type, int second, String object, String previous, String envelope)
      throws Exception {
    String id = "evt_" + ++sent + "_" + rig.clock.instant().getEpochSecond();
    String body =
        "{'id':'%s','type':'%s','created':%d,%s,'data':{'object':{%s},'previous_attributes':{%s}}}"
            .formatted(id, type, NINE + second, envelope, object, previous)
            .replace('\'', '"');
    long now = rig.clock.instant().getEpochSecond();
    String signature = "t=" + now + ",v1=" + computeHmacSha256(Rig.SECRET, now + "." + body);
    assertThat(rig.postTo("stripe", body, "Stripe-Signature", signature)).isEqualTo(204);
    rig.drain();
    return id;
  }

  public String stripe(String type, int second, String object, String previous) throws Exception {
    return stripe(type, second, object, previous, "'livemode':true,'api_version':'2024-06-20'");
  }

  /** An event of a payment intent for 19.99 USD. */
  public String intent(String id, String step, int second, String order) throws Exception {
    boolean paid = step.equals("succeeded");
    return stripe(
        "payment_intent." + step,
        second,
        "'id':'%s','status':'%s','currency':'usd','amount':1999,'amount_received':%d,'metadata':{'order_id':'%s'}"
            .formatted(id, paid ? step : "requires_payment_method", paid ? 1999 : 0, order),
        "");
  }

  public void psp(String id, String step, int second, String more) {
    String body =
        "{'type':'payment.%s','at':%d,'payment':'%s'%s}"
            .formatted(step, NINE + second, id, more)
            .replace('\'', '"');
    String webhookId = id + "/" + step + "@" + second;
    assertThat(rig.post("psp", webhookId, body)).isEqualTo(204);
    rig.drain();
  }

  public JsonNode view(String provider, String id) {
    return rig.succeeds("subject", id, "--provider", provider, "--json").json();
  }

  /** What a payment has received and refunded, as the JSON shows it. */
  public String money(String id) {
    JsonNode view = view("stripe", id);
    return view.path("amount_received") + " " + view.path("amount_refunded");
  }

  public Event last() {
    return handled.get(handled.size() - 1);
  }

  @Override
  public void close() throws IOException {
    rig.close();
  }
}
