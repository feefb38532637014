package dev.perch.tests.archive;

import static dev.perch.tests.archive.Team.OWN_RESOURCES;
import static dev.perch.tests.archive.Team.edit;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.perch.internal.project.Release;
import dev.perch.internal.template.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a team does with the archive, as real processes. */
class ArchiveIT {
  private static final String SOURCES = "src/main/java/com/example/handlers/";
  private static final String SERVICES =
      "src/main/resources/META-INF/services/dev.perch.api.Handler";

  @TempDir static Path directory;
  private static Machine machine;
  private static Team team;

  @BeforeAll
  static void unpack() throws Exception {
    machine = new Machine(directory);
    team = new Team(machine);
  }

  private static void maven(Path project, String... args) throws Exception {
    ProcessBuilder builder = machine.command(project, "./mvnw", "-B", "-q");
    builder.command().addAll(List.of(args));
    Machine.run(builder).succeeded();
  }

  private static void writeHandler(Path project, String type, String name, String body)
      throws IOException {
    Files.writeString(
        project.resolve(SOURCES + type + ".java"),
        """
        package com.example.handlers;
        public class %s implements dev.perch.api.Handler {
          public String name() { return "%s"; }
          public void handle(dev.perch.api.Event event) { %s }
        }
        """
            .formatted(type, name, body));
  }

  @Test
  void a_colleague_s_clone_builds_and_an_event_reaches_its_handlers() throws Exception {
    Path first = team.init("Web Hooks", "--region", " EU-West-1");
    Path project = machine.root.resolve("clone");
    String git = "git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false";
    Machine.run(
            machine.command(
                first,
                "sh",
                "-c",
                "git init -q && git add . && "
                    + git
                    + " commit -qm init && git clone -q . ../clone"))
        .succeeded();
    assertThat(project.resolve("samconfig.toml"))
        .content()
        .contains("stack_name = \"web-hooks\"\nregion = \"eu-west-1\"");
    assertThat(team.problemsOf(project))
        .containsExactly(
            "vendor/perch: Perch's jars are missing or stale. Run perch install.",
            "target/function.jar: It is missing. Run ./mvnw verify.");

    machine.perch(project.resolve("src/main"), "install").succeeded();
    maven(project, "verify");

    assertThat(project.resolve("target/surefire-reports/com.example.handlers.StatusLogTest.txt"))
        .content()
        .contains("Tests run: 1, Failures: 0");
    assertThat(Machine.run(machine.command(project, "git", "status", "--short")).out()).isEmpty();
    assertThat(machine.perch(project, "check").succeeded().out()).contains("status-log");
    assertThat(classesIn(project.resolve("target/function.jar")))
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(
                    classesIn(project.resolve("vendor/perch/worker.jar")).stream(),
                    Stream.of("com/example/handlers/StatusLog.class"))
                .toList());

    // A second handler, with a table of its own, which dev builds and creates.
    edit(project.resolve("template.yaml"), "\nResources:\n", "\n" + OWN_RESOURCES);
    edit(
        project.resolve("template.yaml"),
        "          HANDLER_SECRET_ARN:",
        "          ORDERS: !Ref Orders\n          HANDLER_SECRET_ARN:");
    edit(
        project.resolve("pom.xml"),
        "<dependency>\n      <groupId>org.slf4j",
        "<dependency><groupId>software.amazon.awssdk</groupId><artifactId>dynamodb</artifactId></dependency><dependency><groupId>org.slf4j");
    writeHandler(
        project,
        "Orders",
        "orders",
        """
        System.out.println("orders has " + software.amazon.awssdk.services.dynamodb.DynamoDbClient.create()
            .describeTable(table -> table.tableName(System.getenv("ORDERS"))).table().tableName());
        """);
    Files.writeString(
        project.resolve(SERVICES), "com.example.handlers.Orders\n", StandardOpenOption.APPEND);
    assertThat(team.problemsOf(project))
        .containsExactly("target/function.jar: It is older than pom.xml. Run ./mvnw verify.");
    try (Machine.Dev dev = machine.new Dev(project)) {
      dev.prints("ready http://127.0.0.1:");
      machine.perch(project.resolve("src"), "send", "sms.accepted", "--local").succeeded();
      dev.prints("status-log: sms.accepted, so ");
      dev.prints("orders has perch-local-orders");
    }

    writeHandler(project, "Orders", "status-log", "");
    writeHandler(project, "Forgotten", "forgotten", "");
    assertThat(team.problemsOf(project))
        .singleElement()
        .asString()
        .contains("It is older than " + SOURCES);
    maven(project, "-Dmaven.test.skip", "package");
    assertThat(team.problemsOf(project))
        .satisfiesExactly(
            problem ->
                assertThat(problem)
                    .contains("com.example.handlers.Forgotten is a handler that would never run"),
            problem ->
                assertThat(problem)
                    .contains(
                        "StatusLog and com.example.handlers.Orders are both called status-log"));
  }

  private static List<String> classesIn(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")).toList();
    }
  }

  @Test
  void a_team_that_only_forwards_has_no_java_until_it_wants_some() throws Exception {
    Path project = team.init("forwards", "--forward-only");
    assertThat(project).isDirectoryNotContaining("glob:**/{pom.xml,mvnw,src}");
    List<String> heard = new CopyOnWriteArrayList<>();
    HttpServer crm =
        Loopback.serve(
            exchange -> {
              heard.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
              exchange.sendResponseHeaders(204, -1);
            });
    Files.writeString(
        project.resolve("perch.yaml"), "destinations: {crm: {url: \"" + Loopback.url(crm) + "\"}}");
    assertThat(team.problemsOf(project))
        .containsExactly(
            "template.yaml: Its providers or destinations are not those of perch.yaml. Run perch configure.");
    machine.perch(project, "configure").succeeded();
    edit(project.resolve("samconfig.toml"), "Types=all", "Types=sms.accepted,sms.deliverd");
    assertThat(team.problemsOf(project))
        .singleElement()
        .asString()
        .contains("Did you mean sms.delivered?");
    edit(project.resolve("samconfig.toml"), "deliverd", "delivered");
    assertThat(team.problemsOf(project)).isEmpty();

    try (Machine.Dev dev = machine.new Dev(project)) {
      dev.prints("ready http://127.0.0.1:");
      machine.perch(project, "send", "sms.accepted", "--local").succeeded();
      await().atMost(Duration.ofMinutes(3)).until(() -> !heard.isEmpty());
    } finally {
      crm.stop(0);
    }
    assertThat(heard).singleElement().asString().contains("sms.accepted", "\"perch\":{");

    machine.perch(project, "init", ".").succeeded();
    assertThat(project.resolve("template.yaml"))
        .content()
        .contains("CodeUri: target/function.jar", "DestinationCrmSecret");
    assertThat(team.problemsOf(project))
        .containsExactly("target/function.jar: It is missing. Run ./mvnw verify.");
  }

  @Test
  void check_names_every_mistake_at_once() throws Exception {
    Path project = team.init("mistakes", "--forward-only");
    Files.writeString(
        project.resolve("perch.yaml"),
        "destinations:\n  crm: {uri: \"https://crm.example.com\"}\n");
    Files.writeString(project.resolve("vendor/perch/receiver.jar"), "stale");
    edit(project.resolve("template.yaml"), "reconciler.jar", "reconcilier.jar");
    edit(
        project.resolve("template.yaml"),
        "\nParameters:\n",
        "\nParameters:\n  Team: {Type: String}\n");
    Files.writeString(
        project.resolve("samconfig.toml"),
        """
        \uFEFF[default.deploy.parameters]
        stack_name = "my_stack"
        parameter-overrides = "Hold=5m"
        AlarmEmail = "ops@example.com"
        parameter_overrides = "Holt=5m RetryFor=soon InboxRetentionDays=7.5 SubscribedTypes=sms.*, email.* EnableExampleHandler=true AlarmEmail=ops.example.com WorkerSubnetIds=subnet-1"
        [default.Global.parameters]
        region = "us-east-1"
        """);

    assertThat(String.join("\n", team.problemsOf(project)))
        .hasLineCount(21)
        .contains(
            "perch.yaml:2: 'uri' is not a key here",
            "'my_stack' cannot name a stack",
            "It names no region",
            "no byte order mark",
            "CAPABILITY_IAM",
            "After any sam build",
            "SAM would keep the deployed value",
            "ends in .global.parameters, in lower case",
            "SAM ignores AlarmEmail here",
            "AlarmEmail cannot be",
            "needs WorkerSecurityGroupIds",
            "vendor/perch/reconcilier.jar: It is missing",
            "SAM ignores parameter-overrides",
            "no parameter Holt. Did you mean Hold?",
            "RetryFor cannot be 'soon'. It must be",
            "InboxRetentionDays cannot be '7.5'",
            "drops 'email.*'",
            "SubscribedTypes cannot be 'sms.*,'",
            "Team has no default",
            "Run perch install",
            "no handler called opt-out-log");
  }

  @Test
  void nothing_of_the_lab_is_in_it() throws IOException {
    Set<String> packages = new TreeSet<>();
    try (Stream<Path> files = Files.walk(machine.perch.toRealPath().getParent().getParent())) {
      for (Path jar :
          files
              .filter(file -> file.getFileName().toString().matches("(perch-.*|function)\\.jar"))
              .toList()) {
        classesIn(jar)
            .forEach(
                name -> packages.add(name.replaceFirst("^dev/perch/internal/(\\w+)/.*", "$1")));
      }
    }

    assertThat(packages)
        .contains("cli", "worker")
        .doesNotContain("bench", "memory", "rig", "simulation");
  }

  @Test
  void init_overwrites_nothing() throws Exception {
    Path project = Files.createDirectory(machine.root.resolve("repository"));
    Files.writeString(project.resolve("README.md"), "Ours");
    Files.writeString(project.resolve(".gitignore"), "ours");
    Files.writeString(project.resolve("pom.xml"), "Ours");
    assertThat(machine.perch(project, "init", ".").out()).contains("has a pom.xml of its own");
    Files.delete(project.resolve("pom.xml"));

    team.init("repository");

    assertThat(project.resolve("README.md")).hasContent("Ours");
    assertThat(project.resolve(".gitignore"))
        .content()
        .startsWith("ours\n")
        .contains("\n.perch/\n");
    assertThat(machine.perch(project, "init", ".").out()).contains("is a Perch project already");
  }

  @Test
  void outside_a_project_it_helps_runs_the_demo_and_says_what_it_lacks() throws Exception {
    Path nowhere = machine.root;
    assertThat(machine.perch(nowhere).succeeded().out()).startsWith("Usage: perch");
    assertThat(machine.perch(nowhere, "--version").out())
        .isEqualTo("perch " + Release.VERSION + "\n");
    assertThat(machine.perch(nowhere, "check").out()).contains("is not in a Perch project");
    assertThat(machine.perch(nowhere, "status").out())
        .contains("samconfig.toml", "--stack")
        .hasLineCount(1);
    assertThat(machine.perch(nowhere, "dev").out()).contains("needs Node.js 20");
    assertThat(machine.perch(nowhere, "bench").out()).contains("./perch bench in a checkout");
    assertThat(machine.perch(nowhere, "simulate").out()).contains("./perch simulate in a checkout");

    Machine.run(machine.perchWithNode(nowhere, "demo", "--messages", "5")).succeeded();
  }
}
