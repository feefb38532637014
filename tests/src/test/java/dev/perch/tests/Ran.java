package dev.perch.tests;

import dev.perch.internal.core.Json;

/** What a command printed, and its exit code. */
record Ran(int code, String out, String err) {
  Json json() {
    return Json.parse(out).orElseThrow(() -> new AssertionError("not JSON: " + out + err));
  }
}
