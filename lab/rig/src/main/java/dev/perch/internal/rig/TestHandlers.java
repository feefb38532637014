package dev.perch.internal.rig;

import dev.perch.api.Event;
import dev.perch.api.Handler;
import java.io.IOException;
import java.util.function.Predicate;

/** Handlers made to order. */
public final class TestHandlers {
  private TestHandlers() {}

  public static Handler handler(String name, Witness.Behaviour behaviour) {
    return wanting(name, type -> true, behaviour);
  }

  public static Handler wanting(String name, Predicate<String> types, Witness.Behaviour behaviour) {
    return new Handler() {
      @Override
      public boolean wants(String type) {
        return types.test(type);
      }

      @Override
      public String name() {
        return name;
      }

      @Override
      public void handle(Event event) throws Exception {
        behaviour.on(event);
      }
    };
  }

  public static void failIf(boolean condition) throws IOException {
    if (condition) {
      throw new IOException("downstream is down");
    }
  }
}
