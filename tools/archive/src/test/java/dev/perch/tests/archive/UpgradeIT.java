package dev.perch.tests.archive;

import static dev.perch.tests.archive.Team.OWN_RESOURCES;
import static dev.perch.tests.archive.Team.edit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.project.Release;
import dev.perch.internal.template.Home;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code perch upgrade} from the archive, on projects that began in earlier releases. */
class UpgradeIT {
  @TempDir static Path directory;
  private static Machine machine;
  private static Team team;

  @BeforeAll
  static void unpack() throws Exception {
    machine = new Machine(directory);
    team = new Team(machine);
  }

  @Test
  void the_template_of_the_first_release_is_upgraded_with_the_team_s_changes() throws Exception {
    Path project = team.init("moved-in");
    Path released = Home.resolve("tests/src/test/resources/released/template-164bce3.yaml");
    Path template = project.resolve("template.yaml");
    Files.writeString(
        project.resolve("perch.yaml"), "destinations: {crm: {url: \"https://crm.example.com\"}}");
    machine.perch(project, "configure").succeeded();
    Path expected = Files.copy(template, project.resolve("expected.yaml"));
    Files.writeString(template, Files.readString(released));
    for (Path file : List.of(template, expected)) {
      edit(file, "\nOutputs:\n", "\n" + OWN_RESOURCES.replace("Resources:\n", "") + "\nOutputs:\n");
      edit(file, "Timeout: 14", "Timeout: 13");
    }
    edit(project.resolve("pom.xml"), "<perch.version>" + Release.VERSION, "<perch.version>1.0.0");

    assertThat(machine.perch(project, "upgrade").out()).contains("Give --base the template");
    assertThat(machine.perch(project, "upgrade", "--base", "template.yaml").out())
        .contains("never Perch's: Orders, Refunds, RefundsDead");
    assertThat(machine.perch(project, "upgrade", "--base", released.toString()).succeeded().out())
        .contains("Then mend what is stored: perch rebuild.");

    assertThat(Files.readAllLines(template))
        .containsExactlyInAnyOrderElementsOf(Files.readAllLines(expected));
    assertThat(project.resolve("pom.xml"))
        .content()
        .contains("<perch.version>" + Release.VERSION + "<");
    assertThat(team.problemsOf(project))
        .containsExactly("target/function.jar: It is missing. Run ./mvnw verify.");
    assertThat(machine.perch(project, "upgrade", "--json").json().path("changed").asText())
        .isEqualTo("false");
  }

  @Test
  void an_upgrade_takes_the_steps_that_it_can_and_check_names_the_others() throws Exception {
    Path project = team.init("steps", "--forward-only");
    String released =
        Files.readString(Home.resolve("tests/src/test/resources/released/template-9c36ed4.yaml"));
    Files.writeString(project.resolve("template.yaml"), released);
    Files.writeString(project.resolve(".perch-template.yaml"), released);
    Files.writeString(
        project.resolve("samconfig.toml"),
        """
        [default.deploy.parameters]
        stack_name = "steps"
        region = "us-east-1"
        capabilities = "CAPABILITY_IAM"
        parameter_overrides = "Hold=5m"
        """);
    Path perchYaml = project.resolve("perch.yaml");
    Files.writeString(
        perchYaml, "providers: {stripe: {preset: stripe}}\ndestinations:\n  bus: {eventBus: a}\n");

    assertThat(machine.perch(project, "upgrade").succeeded().out())
        .contains(
            "samconfig.toml now",
            "have been getting: bus.",
            "perch connect --provider stripe, perch rebuild, perch backfill --provider stripe.");

    assertThat(perchYaml).content().contains("bus: {providers: [bird, stripe], eventBus: a}");
    assertThat(team.problemsOf(project))
        .satisfiesExactly(
            problem -> assertThat(problem).contains("stripe has no mode"),
            problem -> assertThat(problem).contains("No alarm would reach anyone"));

    Files.writeString(perchYaml, "  added: {eventBus: b}\n", StandardOpenOption.APPEND);
    assertThat(machine.perch(project, "upgrade").out()).contains("added must say whose events");
  }

  @Test
  void a_conflict_stops_a_deployment_and_another_release_s_jars_are_not_installed()
      throws Exception {
    Path project = team.init("conflict", "--forward-only");
    Path base = project.resolve(".perch-template.yaml");
    edit(base, "Perch " + Release.VERSION, "Perch 99.0.0");
    assertThat(machine.perch(project, "upgrade").out()).contains("on Perch 99.0.0", "may not read");

    edit(base, "Perch 99.0.0", "Perch 1.0.9");
    edit(base, "MemorySize: 1024", "MemorySize: 768");
    edit(project.resolve("template.yaml"), "MemorySize: 1024", "MemorySize: 2048");
    assertThat(machine.perch(project, "install").out())
        .contains("Use perch 1.0.9, or run perch upgrade");

    Machine.Ran upgrade = machine.perch(project, "upgrade");
    assertThat(upgrade.out()).contains("Resources.WorkerFunction.Properties.MemorySize");
    assertThat(upgrade.code()).isEqualTo(1);
    assertThat(team.problemsOf(project))
        .singleElement()
        .asString()
        .contains("has a conflict from a merge");
  }
}
