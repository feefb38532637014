package dev.perch.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.perch.internal.config.Config;
import dev.perch.internal.config.Environments;
import dev.perch.internal.config.TemplateBlocks;
import dev.perch.internal.core.Json;
import dev.perch.internal.template.Home;
import dev.perch.internal.template.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From {@code perch.yaml} to a template, and what is refused before anything starts. */
class ConfiguringTest {
  private static final String CRM =
      "destinations:\n  crm: {url: 'http://127.0.0.1:9', headers: {A: {secret: crm/token}}}\n";

  @TempDir Path directory;
  private Path config;
  private Path template;
  private String plain;

  @BeforeEach
  void makeAProject() throws IOException {
    plain = TemplateBlocks.fill(Files.readString(Home.resolve("template.yaml")), Environments.NONE);
    template = Files.writeString(directory.resolve("template.yaml"), plain);
    config = Files.writeString(directory.resolve("perch.yaml"), CRM);
  }

  private Ran perch(String... args) {
    return Ran.perch(
        Map.of(),
        Stream.concat(
                Stream.of(args),
                List.of(args).contains("--config")
                    ? Stream.empty()
                    : Stream.of("--config", config.toString()))
            .toArray(String[]::new));
  }

  private Ran configure(String... more) {
    return perch(
        Stream.concat(Stream.of("configure", "--template", template.toString()), Stream.of(more))
            .toArray(String[]::new));
  }

  @Test
  void a_stale_template_fails_the_check_until_it_is_configured() throws IOException {
    Ran stale = configure("--check");
    assertThat(stale.code()).isEqualTo(1);
    assertThat(stale.err()).contains("does not match", "Run perch configure");
    assertThat(template).hasContent(plain);

    assertThat(Json.write(configure("--json").json()))
        .isEqualTo(
            """
            {"changed":true,"destinations":[{"name":"crm","types":["*"],"secret_output":"DestinationCrmSecretArn","environment":"default"}],"providers":["bird"]}""");
    assertThat(configure("--check").code()).isZero();

    Files.writeString(config, CRM.replace("{url", "{timeout: 5s, url"));
    assertThat(configure("--check").code()).isEqualTo(1);
  }

  @Test
  void removing_the_destinations_leaves_the_template_as_it_was_with_its_owners_edits()
      throws IOException {
    String edited = (plain + "  Mine: {Value: é}\n").replace("\n", "\r\n");
    Files.writeString(template, edited);
    configure();
    assertThat(Files.readString(template)).contains("  DestinationCrmSecret:\r\n");

    Files.writeString(config, "");
    configure();

    assertThat(Files.readString(template)).isEqualTo(edited);
  }

  @Test
  void a_mistake_a_missing_file_or_a_lost_mark_is_refused_and_nothing_is_written()
      throws IOException {
    String broken = plain.replace("# END permissions", "# permissions");
    Files.writeString(template, broken);
    assertThat(configure().err()).contains("# END permissions from perch.yaml");
    assertThat(configure("--config", "absent.yaml").err()).contains("no file absent.yaml");

    Files.writeString(config, CRM.replace("url", "uri"));
    for (Ran ran : new Ran[] {configure(), dev()}) {
      assertThat(ran.code()).isEqualTo(2);
      assertThat(ran.err()).startsWith(config + ":2: ").contains("Did you mean url?");
    }
    assertThat(template).hasContent(broken);
  }

  /** With a file for its data, so that a {@code dev} that refuses nothing else still ends. */
  private Ran dev(String... more) {
    return perch(
        Stream.concat(Stream.of("dev", "--data", template.toString()), Stream.of(more))
            .toArray(String[]::new));
  }

  @ParameterizedTest
  @CsvSource({
    "--destination-secret=whsec_hunter2, Choose from: crm.",
    "--destination-secret=whsec_hunter2=, Choose from: crm.",
    "--destination-secret=cmr=whsec_hunter2, Choose from: crm.",
    "--destination-secret=crm=whsec_hunter2, shorter than 16 bytes",
    "--header-secret=hunter2, Choose from: crm/token.",
    "--hold=1s, Start it with --header-secret crm/token=VALUE"
  })
  void dev_refuses_secrets_that_do_not_fit_without_showing_them(String option, String advice) {
    Ran ran = dev(option);

    assertThat(ran.code()).isEqualTo(2);
    assertThat(ran.err()).contains(advice).doesNotContain("hunter");
  }

  @ParameterizedTest
  @CsvSource({
    "http://ana:hunter2@my_app:3000/bird, underscore",
    "http://ana:hunter2@127.0.0.1:99999/, port",
    "http://ana:hunter2@127.0.0.1/{id}, percent-encode",
    "http://ana:hunter2@b@127.0.0.1/, percent-encode",
    "http:///bird, host",
    "ftp://ana:hunter2@127.0.0.1/, cannot be"
  })
  void a_forward_url_that_cannot_work_is_refused_at_start_with_the_cause(String url, String cause) {
    assertThatThrownBy(() -> new Rig("ForwardUrl=" + url))
        .hasMessageContainingAll("ForwardUrl", cause)
        .hasMessageNotContaining("hunter");
  }

  @Test
  void twenty_five_providers_each_reach_one_of_twenty_five_destinations() throws IOException {
    Queue<String> heard = new ConcurrentLinkedQueue<>();
    HttpServer server =
        Loopback.serve(
            exchange -> {
              heard.add(exchange.getRequestURI().getPath());
              exchange.sendResponseHeaders(204, -1);
            });
    List<String> names = IntStream.range(0, 25).mapToObj(n -> "p" + n).toList();
    String yaml =
        names.stream()
                .map("  %s: {verify: standard-webhooks, type: /type}\n"::formatted)
                .collect(joining("", "providers:\n", ""))
            + names.stream()
                .map(
                    name ->
                        "  to-%s: {url: '%s/%1$s', providers: %1$s}\n"
                            .formatted(name, Loopback.url(server)))
                .collect(joining("", "destinations:\n", ""));

    try (Rig rig = new Rig(Config.parse(yaml))) {
      for (String name : names) {
        rig.signingSecret(name).write(Rig.SECRET);
        assertThat(rig.post(name, "one", "{\"type\": \"a\"}")).isEqualTo(204);
      }
      rig.settle();
    } finally {
      server.stop(0);
    }

    assertThat(heard).map(path -> path.substring(1)).containsExactlyInAnyOrderElementsOf(names);
  }
}
