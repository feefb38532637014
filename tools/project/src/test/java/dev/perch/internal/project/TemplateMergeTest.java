package dev.perch.internal.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perch.internal.template.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class TemplateMergeTest {
  private static final String BASE =
      """
      Parameters:
        Hold:
          Default: 7m

      Resources:
        # Storage

        Inbox:
          Type: Table

        Worker:
          Properties:
            MemorySize: 1024
            Timeout: 120
            Statement:
              - read
              - write
              - send
            Script: |
              # not a comment
              key: not a key
      """;

  private static String merged(String team, String release) throws IOException {
    TemplateMerge merge = TemplateMerge.of(BASE, team, release);
    assertThat(merge.conflicts()).isEmpty();
    return merge.text();
  }

  @Test
  void resources_that_both_added_at_one_place_are_both_kept_with_their_comments()
      throws IOException {
    String ours = "\n  # Ours\n  Orders:\n    Type: Table\n";
    String theirs = "\n  Reader:\n    Type: Function\n";

    assertThat(merged(BASE + ours, BASE + theirs)).isEqualTo(BASE + theirs + ours);
  }

  @Test
  void changes_to_neighbouring_lines_are_both_kept() throws IOException {
    assertThat(merged(BASE.replace("1024", "2048"), BASE.replace("120", "180")))
        .isEqualTo(BASE.replace("1024", "2048").replace("120", "180"));
  }

  @Test
  void changes_to_different_parts_of_a_list_are_both_kept() throws IOException {
    UnaryOperator<String> team = text -> text.replace("- send\n", "- send\n        - ours\n");
    UnaryOperator<String> release = text -> text.replace("- read", "- query");

    assertThat(merged(team.apply(BASE), release.apply(BASE)))
        .isEqualTo(team.apply(release.apply(BASE)));
  }

  @Test
  void what_either_removed_and_the_other_left_alone_is_gone() throws IOException {
    UnaryOperator<String> team = text -> text.replace("      Timeout: 120\n", "");
    UnaryOperator<String> release = text -> text.replace("      MemorySize: 1024\n", "");

    assertThat(merged(team.apply(BASE), release.apply(BASE)))
        .isEqualTo(team.apply(release.apply(BASE)));
  }

  @Test
  void a_file_with_windows_line_ends_keeps_them() throws IOException {
    assertThat(merged(BASE.replace("7m", "5m").replace("\n", "\r\n"), BASE.replace("120", "180")))
        .isEqualTo(BASE.replace("7m", "5m").replace("120", "180").replace("\n", "\r\n"));
  }

  @Test
  void one_value_that_both_changed_is_a_conflict_that_keeps_both() throws IOException {
    TemplateMerge merge =
        TemplateMerge.of(BASE, BASE.replace("1024", "2048"), BASE.replace("1024", "512"));

    assertThat(merge.conflicts()).containsExactly("Resources.Worker.Properties.MemorySize");
    assertThat(merge.text())
        .contains(
            "<<<<<<< yours\n      MemorySize: 2048\n=======\n      MemorySize: 512\n>>>>>>> Perch");
  }

  @Test
  void a_resource_that_the_team_changed_and_the_release_removed_is_a_conflict() throws IOException {
    TemplateMerge merge =
        TemplateMerge.of(
            BASE,
            BASE.replace("Type: Table", "Type: Ours"),
            BASE.replace("  Inbox:\n    Type: Table\n", ""));

    assertThat(merge.conflicts()).containsExactly("Resources.Inbox");
    assertThat(merge.text()).contains("Type: Ours");
  }

  @Test
  void one_logical_id_that_both_added_is_a_conflict() throws IOException {
    assertThat(
            TemplateMerge.of(
                    BASE, BASE + "  New:\n    Type: Queue\n", BASE + "  New:\n    Type: Topic\n")
                .conflicts())
        .containsExactly("Resources.New");
  }

  @Test
  void a_block_that_the_team_indented_anew_is_not_mixed_with_the_release_s() throws IOException {
    String team = BASE.replace("    Default: 7m", "      Default: 7m");
    String release = BASE.replace("    Default: 7m", "    Default: 7m\n    Type: String");

    assertThat(TemplateMerge.of(BASE, team, release).conflicts())
        .containsExactly("Parameters.Hold");
  }

  @Test
  void the_real_template_comes_through_whole_whichever_side_changed_it() throws IOException {
    String real = Files.readString(Home.resolve("template.yaml"));

    assertThat(TemplateMerge.of(real, real, real).text()).isEqualTo(real);
    assertThat(TemplateMerge.of(BASE, BASE, real).text()).isEqualTo(real);
    assertThat(TemplateMerge.of(BASE, real, BASE).text()).isEqualTo(real);
  }
}
