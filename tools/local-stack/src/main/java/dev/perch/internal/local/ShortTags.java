package dev.perch.internal.local;

import java.util.Map;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.constructor.AbstractConstruct;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Reads CloudFormation's {@code !Ref x} as the map {@code {"!Ref": x}}. */
final class ShortTags extends SafeConstructor {
  ShortTags() {
    super(new LoaderOptions());
    yamlMultiConstructors.put(
        "!",
        new AbstractConstruct() {
          @Override
          public Object construct(Node node) {
            Object argument =
                node instanceof SequenceNode list
                    ? constructSequence(list)
                    : constructScalar((ScalarNode) node);
            return Map.of(node.getTag().getValue(), argument);
          }
        });
  }
}
