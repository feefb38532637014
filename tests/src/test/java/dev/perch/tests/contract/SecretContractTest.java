package dev.perch.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.ports.Secret;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What every {@link Secret} does. */
@ParameterizedClass
@EnumSource(Backend.Kind.class)
class SecretContractTest {
  @AutoClose private final Backend backend;

  SecretContractTest(Backend.Kind kind) throws IOException {
    backend = kind.open();
  }

  private Secret secret(String setting) {
    return backend.services().secret(backend.stack().settings().text(setting));
  }

  @Test
  void it_is_empty_until_it_has_a_value_and_so_is_one_that_is_not_there() {
    assertThat(secret("BirdSecretArn").read()).isEmpty();
    assertThat(backend.services().secret("nowhere").read()).isEmpty();
    assertThat(secret("PersonKeyArn").read()).isNotEmpty();
  }

  @Test
  void it_has_what_was_last_written_without_the_space_around_it() {
    secret("BirdSecretArn").write("first");
    secret("BirdSecretArn").write(" Çağrı\n\"two\"\n");
    assertThat(secret("BirdSecretArn").read()).isEqualTo("Çağrı\n\"two\"");
    assertThat(secret("SigningSecretArn").read()).isEmpty();

    secret("BirdSecretArn").write("");
    assertThat(secret("BirdSecretArn").read()).isEmpty();
  }

  @Test
  void its_name_and_its_arn_lead_to_the_same() {
    secret("BirdSecretArn").write("key");

    assertThat(
            backend.services().secret(backend.stack().template().physicalName("BirdSecret")).read())
        .isEqualTo("key");
  }
}
