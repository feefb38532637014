package dev.perch.internal.simulator;

import java.net.URI;
import java.util.Map;

/** A provider's API, as a function. */
@FunctionalInterface
public interface Api {
  /** Its headers' names are in lower case. */
  record Call(String method, URI uri, Map<String, String> headers, String body) {}

  /** An empty body is none. */
  record Answer(int status, Map<String, String> headers, String body) {}

  Answer answer(Call call);
}
