package dev.perch.tests;

import dev.perch.api.Event;
import dev.perch.api.Handler;
import dev.perch.internal.local.LocalStack;
import dev.perch.internal.rig.TestHandlers;
import dev.perch.internal.storm.Build;
import dev.perch.internal.storm.Interceptor;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Ways to break Perch from outside, each with what the storm's audit must say about it. */
enum Sabotage implements Build {
  DISCARDS_ACKNOWLEDGED_SMS_EVENTS("P2: sms\\..* was acknowledged, and is not in the inbox") {
    @Override
    public Interceptor calls(String function) {
      return call ->
          function.equals(LocalStack.RECEIVER) && call.text().contains("\"sms.")
              ? Interceptor.answer(200, "{}")
              : call.send();
    }
  },

  NEVER_MERGES_COST("P4: sms_\\w+ cost: expected .* USD, found unpriced.*") {
    @Override
    public Interceptor calls(String function) {
      return call -> {
        // Only the webhooks' prices are lost, so Compare's snapshots would hide the harm.
        boolean fromWebhook = !call.text().contains("perch.cost_snapshot");
        return call.sendInstead(
            fromWebhook ? call.text().replace("\"prices\":", "\"ignored\":") : call.text());
      };
    }
  },

  NEVER_HOLDS("P6: .* without a hold") {
    @Override
    public Map<String, String> parameters() {
      return Map.of("Hold", "0");
    }
  },

  NEVER_SETS_LATE("P6: .* after a newer event, and not flagged late") {
    @Override
    public Handler handler(Handler handler) {
      return claiming(handler, "late", event -> false);
    }
  },

  ALWAYS_SETS_LATE("P6: .* flagged late, though nothing overtook it") {
    @Override
    public Handler handler(Handler handler) {
      return claiming(handler, "late", event -> true);
    }
  },

  NEVER_NAMES_WHAT_IS_MISSING("P6: .* with missing \\[], not \\[.+]") {
    @Override
    public Handler handler(Handler handler) {
      return claiming(handler, "missing", event -> List.of());
    }
  },

  CHANGES_THE_KEY_ON_A_RETRY("P5: .* came under keys not its own.*") {
    @Override
    public Handler handler(Handler handler) {
      return claiming(handler, "key", event -> event.key() + (event.attempt() > 1 ? "'" : ""));
    }
  },

  RETRIES_WHAT_SUCCEEDED("P5: steady .* again, with no failure or crash before it.*") {
    @Override
    public Handler handler(Handler handler) {
      return TestHandlers.handler(
          handler.name(),
          event -> {
            handler.handle(event);
            TestHandlers.failIf(event.type().endsWith(".sent") && event.attempt() == 1);
          });
    }
  },

  SKIPS_THE_SECOND_HANDLER_FOR_RECEIPTS("P5: flaky never got .*") {
    @Override
    public Handler handler(Handler handler) {
      return TestHandlers.handler(
          handler.name(),
          event -> {
            if (!handler.name().equals("flaky") || !event.type().endsWith(".delivered")) {
              handler.handle(event);
            }
          });
    }
  },

  MAKES_ONE_HANDLER_WAIT_FOR_THE_OTHER("P8: steady lacked .* while another was down") {

    @Override
    public Handler handler(Handler handler) {
      return TestHandlers.handler(
          handler.name(),
          event -> {
            TestHandlers.failIf(handler.name().equals("steady") && !PASSED.contains(event.key()));
            handler.handle(event);
            PASSED.add(event.key());
          });
    }
  },

  COUNTS_AN_EVENT_TWICE("P3: .* counts one .* too many") {
    @Override
    public Interceptor calls(String function) {
      return call -> {
        if (call.text().contains("\"entry#") && call.text().contains("\"sms.sent\"")) {
          call.sendInstead(call.text().replace("\"entry#", "\"entry#again"))
              .responseBody()
              .orElseThrow()
              .close();
        }
        return call.send();
      };
    }
  },

  REBUILDS_WHAT_WAS_DELIVERED("P7: Compare rebuilt .*, which was delivered") {
    @Override
    public Interceptor calls(String function) {
      return call ->
          function.equals(LocalStack.RECONCILER)
                  && call.operation().equals("Query")
                  && call.text().contains("\"m#wam_")
              ? Interceptor.answer(200, "{\"Items\":[]}")
              : call.send();
    }
  },

  FORGETS_FAILED_REFUNDS("P4: pi_\\w+: expected .*, found .*") {
    @Override
    public Interceptor calls(String function) {
      return call ->
          call.sendInstead(call.text().replace("\"failed\":{\"M\"", "\"ignored\":{\"M\""));
    }
  },
  NEVER_SEES_AN_END("P9: .* expected (no_record|granted), found .*denied.*") {
    @Override
    public Interceptor calls(String function) {
      return call ->
          call.text().contains("\"by-day\"")
              ? Interceptor.answer(200, "{\"Items\":[]}")
              : call.send();
    }
  },

  KEEPS_DROPPED_OPT_OUTS_FROM_HANDLERS(
      "P9: steady never heard of \\w+[._](revoked|suppression).*") {
    @Override
    public Handler handler(Handler handler) {
      return TestHandlers.handler(
          handler.name(),
          event -> {
            if (event.source().equals("webhook")
                || !event.type().matches("preference.*|.*_suppression.*")) {
              handler.handle(event);
            }
          });
    }
  },

  NEVER_REPAIRS("P7: .* lacks .* in the ledger") {
    @Override
    public Interceptor calls(String function) {
      return call ->
          function.equals(LocalStack.RECONCILER) && call.text().contains("\"body\":")
              ? Interceptor.answer(200, "{}")
              : call.send();
    }
  };

  private static final Set<String> PASSED = ConcurrentHashMap.newKeySet();

  final String finding;

  Sabotage(String finding) {
    this.finding = finding;
  }

  boolean isAboutPayments() {
    return finding.contains("pi_");
  }

  /** The handler, told something else by one method of its events. */
  private static Handler claiming(Handler handler, String method, Function<Event, Object> claim) {
    return TestHandlers.handler(
        handler.name(),
        event ->
            handler.handle(
                (Event)
                    Proxy.newProxyInstance(
                        Event.class.getClassLoader(),
                        new Class<?>[] {Event.class},
                        (proxy, called, arguments) ->
                            called.getName().equals(method)
                                ? claim.apply(event)
                                : called.invoke(event, arguments))));
  }
}
