package dev.perch.internal.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SamConfigTest {
  @TempDir Path directory;

  private SamConfig read(String toml) throws IOException {
    Files.writeString(directory.resolve("samconfig.toml"), toml);
    return SamConfig.read(directory, "default");
  }

  private Overrides overrides(String setting) throws IOException {
    return read("[default.deploy.parameters]\nparameter_overrides = " + setting).overrides();
  }

  @Test
  void deploy_s_setting_wins_over_the_global_one_however_the_file_was_saved() throws IOException {
    SamConfig config =
        read(
            """
            \uFEFF[default.global.parameters]
            region = 'us-east-1'
            stack_name = 'a'
            [default.deploy.parameters]
            region = 'eu-west-1'
            """
                .replace("\n", "\r\n"));

    assertThat(config.get("region")).contains("eu-west-1");
    assertThat(config.get("stack_name")).contains("a");
    assertThat(config.get("profile")).isEmpty();
  }

  @Test
  void a_file_that_is_absent_or_malformed_is_named_with_its_line() {
    assertThatThrownBy(() -> SamConfig.read(directory, "default"))
        .hasMessage("There is no " + directory.resolve("samconfig.toml") + ".");
    assertThatThrownBy(
            () -> read("version = 0.1\n[default.global.parameters]\nregion = eu-west-1\n"))
        .isInstanceOf(SamConfig.Unreadable.class)
        .hasMessageContaining("samconfig.toml, line 3, is not TOML");
    assertThatThrownBy(() -> read("[prod.global.parameters]\n"))
        .hasMessageEndingWith("has no environment called default. It has prod.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'Hold=5m ReferenceMember=\"a b\"'",
        "\"  Hold=\\\"5m\\\"   ReferenceMember='a b' \"",
        "'Hold=5m ReferenceMember=a\\ b'",
        "['Hold=5m', 'ReferenceMember=\"a b\"']",
        "'ParameterKey=Hold,ParameterValue=5m ParameterKey=ReferenceMember,ParameterValue=\"a b\"'",
        "'''\n  Hold='5m'\n  ReferenceMember='a b'\n'''",
        "['ParameterKey=Hold,ParameterValue=5m', 'ReferenceMember=\"a b\"']",
        "{Hold = '5m', ReferenceMember = 'a b'}"
      })
  void overrides_are_read_in_each_of_sam_s_spellings(String setting) throws IOException {
    assertThat(overrides(setting))
        .isEqualTo(new Overrides(Map.of("Hold", "5m", "ReferenceMember", "a b"), List.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'SubscribedTypes=sms.*, email.*' | SAM ends SubscribedTypes at the space, and drops 'email.*'
          ['Hold = 5m']                    | SAM cannot read 'Hold'
          'Hold= RetryFor=1h'              | SAM drops Hold, which has no value
          "Hold='1m'\\nRetryFor=1h"        | SAM does not part Hold from RetryFor
          "Hold=1m\\n  RetryFor=1h"        | SAM does not part Hold from RetryFor
          "Hold=1m\\tRetryFor=1h"          | SAM does not part Hold from RetryFor
          'ParameterKey=Hold,ParameterValue=1m RetryFor=1h' | SAM drops RetryFor
          'RetryFor=1h ParameterKey=Hold,ParameterValue=1m' | SAM drops RetryFor
          'Hold=1m Hold=2m'                | Hold is given twice
          """)
  void what_sam_would_drop_in_silence_is_named(String setting, String fault) throws IOException {
    assertThat(overrides(setting).faults()).first().asString().startsWith(fault);
  }

  @Test
  void global_overrides_that_deploy_s_replace_are_named() throws IOException {
    String global = "[default.global.parameters]\nparameter_overrides = 'Hold=1m'\n";
    String deploy = "[default.deploy.parameters]\nparameter_overrides = 'RetryFor=1h'\n";

    assertThat(read(global).ignored(List.of())).isEmpty();
    assertThat(read(global + deploy).ignored(List.of()))
        .singleElement()
        .asString()
        .startsWith("SAM ignores the global parameter_overrides");
  }

  @Test
  void a_value_keeps_its_own_equals_signs() throws IOException {
    assertThat(overrides("'ForwardUrl=https://a.example/?k=v,ParameterValue=w'").values())
        .isEqualTo(Map.of("ForwardUrl", "https://a.example/?k=v,ParameterValue=w"));
  }
}
