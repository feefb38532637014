package dev.perch.tests.archive;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes projects on a machine, edits their files and checks them. */
record Team(Machine machine) {
  /** What a team adds to the template, in forms that Perch's own template does not use. */
  static final String OWN_RESOURCES =
      """
      Resources:
        Orders:
          Type: AWS::DynamoDB::Table
          Properties:
            TableName: {"Fn::Join": ["-", [{Ref: "AWS::StackName"}, !Select [1, !Split [",", "no,orders"]]]]}
            ProvisionedThroughput: {ReadCapacityUnits: 1, WriteCapacityUnits: 1}
            AttributeDefinitions: [{AttributeName: id, AttributeType: S}]
            KeySchema: [{AttributeName: id, KeyType: HASH}]
            Tags: [{Key: team, Value: !ImportValue {"Fn::Sub": "${AWS::Region}-team"}}]
        Refunds:
          Type: AWS::SQS::Queue
          Properties:
            FifoQueue: true
            RedrivePolicy: {deadLetterTargetArn: !GetAtt [RefundsDead, Arn], maxReceiveCount: 3}
        RefundsDead:
          Type: AWS::SQS::Queue
          Properties: {FifoQueue: true}
      """;

  Path init(String name, String... options) throws Exception {
    machine
        .perch(
            machine.root,
            Stream.concat(Stream.of("init", name), Stream.of(options)).toArray(String[]::new))
        .succeeded();
    Path project = machine.root.resolve(name);
    edit(project.resolve("samconfig.toml"), "# \"AlarmEmail=", "\"AlarmEmail=");
    return project;
  }

  static void edit(Path file, String from, String to) throws IOException {
    String text = Files.readString(file);
    assertThat(text).contains(from);
    Files.writeString(file, text.replaceFirst(Pattern.quote(from), Matcher.quoteReplacement(to)));
  }

  List<String> problemsOf(Path project) throws Exception {
    Machine.Ran ran = machine.perch(project, "check", "--json");
    List<String> problems =
        ran.json()
            .path("problems")
            .valueStream()
            .map(each -> each.path("file").asText() + ": " + each.path("message").asText())
            .toList();
    assertThat(ran.code()).as(ran.out()).isEqualTo(problems.isEmpty() ? 0 : 1);
    return problems;
  }
}
