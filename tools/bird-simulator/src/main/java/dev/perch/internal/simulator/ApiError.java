package dev.perch.internal.simulator;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** A refusal in Bird's error format. {@code E99xxx} stands in for codes that are not published. */
final class ApiError extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int status;
  private final ObjectNode error;

  ApiError(int status, String code, String name, String message) {
    super(message, null, false, false);
    this.status = status;
    String type =
        switch (status) {
          case 400 -> "bad_request_error";
          case 401 -> "auth_error";
          case 404 -> "not_found_error";
          case 409 -> "conflict_error";
          case 422 -> "validation_error";
          case 429 -> "rate_limit_error";
          default -> "internal_error";
        };
    error = Json.object().put("type", type).put("code", code).put("name", name);
    error.put("message", message).put("doc_url", "https://example.com/errors/" + code);
  }

  static ApiError notFound() {
    return new ApiError(404, "E99404", "NotFound", "There is no such resource.");
  }

  static ApiError invalid(String param, String message) {
    var invalid = new ApiError(422, "E01001", "ValidationError", "The request is not valid.");
    invalid.error.putArray("details").addObject().put("param", param).put("message", message);
    return invalid;
  }

  static void require(boolean valid, String param, String message) {
    if (!valid) {
      throw invalid(param, message);
    }
  }

  ObjectNode body(String requestId) {
    return Json.object("error", error.deepCopy().put("request_id", requestId));
  }
}
