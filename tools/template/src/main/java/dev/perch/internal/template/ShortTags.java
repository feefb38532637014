package dev.perch.internal.template;

import java.util.Map;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.constructor.AbstractConstruct;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Reads CloudFormation's short forms as its long ones: {@code !Sub x} is {@code Fn::Sub: x}. */
final class ShortTags extends SafeConstructor {
  ShortTags() {
    super(new LoaderOptions());
    loadingConfig.setAllowDuplicateKeys(false);
    yamlMultiConstructors.put(
        "!",
        new AbstractConstruct() {
          @Override
          public Object construct(Node node) {
            String name = node.getTag().getValue().substring(1);
            return Map.of(
                name.equals("Ref") || name.equals("Condition") ? name : "Fn::" + name,
                argumentOf(node));
          }
        });
  }

  private Object argumentOf(Node node) {
    if (node instanceof SequenceNode list) {
      return constructSequence(list);
    }
    return node instanceof MappingNode map
        ? constructMapping(map)
        : constructScalar((ScalarNode) node);
  }
}
