package dev.perch.internal.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NamedProvidersTest {
  private static final String STRIPE = "providers: {stripe: {preset: stripe}} # \uD83D\uDCB3\n";

  @TempDir Path directory;

  private NamedProviders upgraded(String text) throws IOException {
    return NamedProviders.in(Files.writeString(directory.resolve("perch.yaml"), text));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{url: 'https://a.example'}", "{eventBus: default, types: sms.*}"})
  void a_provider_cannot_be_added_beside_a_destination_that_names_none(String crm)
      throws IOException {
    String alone = "destinations:\n  crm: " + crm + "\n";

    assertThat(Config.parse(alone).destinations()).hasSize(1);
    assertThat(upgraded(alone)).isEqualTo(new NamedProviders(alone, List.of()));
    assertThatThrownBy(() -> Config.parse(alone + STRIPE))
        .hasMessageStartingWith("perch.yaml:2: crm must say whose events it gets")
        .hasMessageContaining("providers: [bird, stripe]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "destinations:~  a: {eventBus: a} # ours~  b:~    eventBus: b~  c: {eventBus: c, Providers: bird}",
        "Destinations:~    a:~        # ours~        eventBus: a~    b: {~      eventBus: b}~    c:~        eventBus: c~        providers: [bird]",
        "destinations: {a: &a {eventBus: a}, b: *a, c: {<<: *a, providers: bird}} # ours",
        "destinations:~  a: &a # ours~    eventBus: a~  b:~    <<: *a~    eventBus: b~  c:~    <<: {providers: bird}~    eventBus: c"
      })
  void an_upgrade_writes_in_what_each_had_and_keeps_the_rest(String destinations)
      throws IOException {
    for (String lineEnd : List.of("\n", "\r\n")) {
      String before = (STRIPE + destinations).replace('~', '\n').replace("\n", lineEnd);
      NamedProviders after = upgraded(before);

      assertThat(after.destinations()).containsExactly("a", "b");
      assertThat(Config.parse(after.text()).destinations())
          .map(each -> each.name() + each.providers())
          .containsExactly("a[bird, stripe]", "b[bird, stripe]", "c[bird]");
      assertThat(after.text().replaceAll("providers: \\[bird, stripe](, |" + lineEnd + " *)", ""))
          .isEqualTo(before);
      assertThat(upgraded(after.text()).destinations()).isEmpty();
    }
  }

  @Test
  void a_file_with_a_byte_order_mark_is_upgraded_like_any() throws IOException {
    String text = STRIPE + "destinations: {a: {eventBus: a}}";
    NamedProviders plain = upgraded(text);

    assertThat(upgraded("\uFEFF" + text)).isEqualTo(plain);
    assertThat(NamedProviders.in(Files.writeString(directory.resolve("perch.yaml"), text, UTF_16)))
        .isEqualTo(plain);
  }
}
