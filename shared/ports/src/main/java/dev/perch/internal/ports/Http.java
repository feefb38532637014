package dev.perch.internal.ports;

import java.net.URI;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.util.Map;

/** Calls a provider's API, once, and follows no redirect. */
@FunctionalInterface
public interface Http {
  /** Its headers' names are in lower case. */
  record Request(String method, URI url, Map<String, String> headers, String body) {
    /** Leaves out the headers, which hold a key. */
    @Override
    public String toString() {
      return method + " " + url.getPath();
    }
  }

  /** With no answer, the status is 0 and the body names the kind of failure. */
  record Response(int status, HttpHeaders headers, String body) {
    public static Response none(String why) {
      return new Response(0, HttpHeaders.of(Map.of(), (name, value) -> true), why);
    }
  }

  /** The time-out runs from connecting to the body's last byte. */
  Response send(Request request, Duration timeout);
}
