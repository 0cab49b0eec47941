// Forests to and from ONNX's messages.
#include <fmt/ranges.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "learn/onnx.h"
#include "text/fold.h"

namespace cerca::learn {
namespace {

constexpr const char* kInputsKey = "cerca.inputs";

using onnx::AttributeProto;

void describe(onnx::ValueInfoProto& value, const char* name, std::int64_t columns) {
  value.set_name(name);
  auto& tensor = *value.mutable_type()->mutable_tensor_type();
  tensor.set_elem_type(onnx::TensorProto::FLOAT);
  tensor.mutable_shape()->add_dim()->set_dim_param("N");
  tensor.mutable_shape()->add_dim()->set_dim_value(columns);
}

struct NotPlain {};

// Reads the operator's parallel lists into trees whose children follow their parents.
class EnsembleReader {
 public:
  EnsembleReader(const onnx::NodeProto& ensemble, std::size_t inputs)
      : inputs_(static_cast<std::int64_t>(inputs)) {
    for (const AttributeProto& attribute : ensemble.attribute()) {
      if (attribute.name().ends_with("_as_tensor")) throw NotPlain();
      attributes_[attribute.name()] = &attribute;
    }
    const auto is = [&](const char* name, std::string_view usual) {
      return get(name).s().empty() || get(name).s() == usual;
    };
    if (!is("aggregate_function", "SUM") || !is("post_transform", "NONE") || get("n_targets").i() != 1)
      throw NotPlain();
  }

  Forest read() {
    std::map<std::int64_t, std::int64_t> roots;
    for (int i = 0; i < get("nodes_treeids").ints_size(); ++i) {
      unread_[{integer("nodes_treeids", i), integer("nodes_nodeids", i)}] = i;
      roots.emplace(integer("nodes_treeids", i), integer("nodes_nodeids", i));
    }
    for (int i = 0; i < get("target_treeids").ints_size(); ++i)
      leaves_[{integer("target_treeids", i), integer("target_nodeids", i)}] += real("target_weights", i);
    Forest forest{get("base_values").floats_size() > 0 ? real("base_values", 0) : 0};
    for (const auto& [tree, root] : roots) add({tree, root}, 0, forest.trees.emplace_back());
    return forest;
  }

 private:
  using Key = std::pair<std::int64_t, std::int64_t>;

  const AttributeProto& get(const std::string& name) const {
    const auto found = attributes_.find(name);
    return found == attributes_.end() ? AttributeProto::default_instance() : *found->second;
  }
  static auto at(const auto& list, int i) {
    if (i >= list.size()) throw NotPlain();
    return list[i];
  }
  std::int64_t integer(const std::string& name, int i) const { return at(get(name).ints(), i); }
  float real(const std::string& name, int i) const { return at(get(name).floats(), i); }

  std::uint32_t add(Key key, int depth, Tree& tree) {
    const auto entry = unread_.extract(key);
    if (!entry || depth > 200) throw NotPlain();
    const int i = entry.mapped();
    const auto place = static_cast<std::uint32_t>(tree.size());
    const std::string mode = at(get("nodes_modes").strings(), i);
    tree.push_back({.value = leaves_[key]});
    if (mode == "LEAF") return place;

    const bool true_is_left = mode == "BRANCH_LEQ" || mode == "BRANCH_LT";
    const std::int64_t feature = integer("nodes_featureids", i);
    float threshold = real("nodes_values", i);
    if ((!true_is_left && mode != "BRANCH_GT" && mode != "BRANCH_GTE") || feature < 0 || feature >= inputs_ ||
        std::isnan(threshold))
      throw NotPlain();
    if (mode == "BRANCH_LT" || mode == "BRANCH_GTE") threshold = std::nextafter(threshold, -INFINITY);
    const bool missing_is_true = get("nodes_missing_value_tracks_true").ints_size() > 0 &&
                                 integer("nodes_missing_value_tracks_true", i) != 0;
    const std::uint32_t left = add(
        {key.first, integer(true_is_left ? "nodes_truenodeids" : "nodes_falsenodeids", i)}, depth + 1, tree);
    const std::uint32_t right = add(
        {key.first, integer(true_is_left ? "nodes_falsenodeids" : "nodes_truenodeids", i)}, depth + 1, tree);
    tree[place] = {static_cast<std::int32_t>(feature), threshold, missing_is_true == true_is_left, left,
                   right};
    return place;
  }

  std::int64_t inputs_;
  std::map<std::string, const AttributeProto*> attributes_;
  std::map<Key, int> unread_;
  std::map<Key, float> leaves_;
};

void write_ensemble(const Forest& forest, onnx::NodeProto& ensemble) {
  std::map<std::string, AttributeProto*> attributes;
  const auto attribute = [&](const char* name, AttributeProto::AttributeType type) -> AttributeProto& {
    AttributeProto*& found = attributes[name];
    if (found == nullptr) {
      found = ensemble.add_attribute();
      found->set_name(name);
      found->set_type(type);
    }
    return *found;
  };
  const auto add_integer = [&](const char* name, std::int64_t value) {
    attribute(name, AttributeProto::INTS).add_ints(value);
  };
  attribute("n_targets", AttributeProto::INT).set_i(1);
  attribute("base_values", AttributeProto::FLOATS).add_floats(forest.base);
  for (std::int64_t number = 0; const Tree& tree : forest.trees) {
    for (std::int64_t place = 0; const TreeNode& node : tree) {
      const bool is_leaf = node.feature == TreeNode::kLeaf;
      add_integer("nodes_treeids", number);
      add_integer("nodes_nodeids", place);
      add_integer("nodes_featureids", is_leaf ? 0 : node.feature);
      add_integer("nodes_truenodeids", node.left);
      add_integer("nodes_falsenodeids", node.right);
      add_integer("nodes_missing_value_tracks_true", node.missing_goes_left ? 1 : 0);
      attribute("nodes_modes", AttributeProto::STRINGS).add_strings(is_leaf ? "LEAF" : "BRANCH_LEQ");
      attribute("nodes_values", AttributeProto::FLOATS).add_floats(is_leaf ? 0 : node.value);
      if (is_leaf) {
        add_integer("target_treeids", number);
        add_integer("target_nodeids", place);
        add_integer("target_ids", 0);
        attribute("target_weights", AttributeProto::FLOATS).add_floats(node.value);
      }
      ++place;
    }
    ++number;
  }
}

// Tensors can be in graphs, attributes, functions and each other, so every message is looked at.
bool holds_external_tensor(const google::protobuf::Message& message) {
  const auto* tensor = google::protobuf::DynamicCastMessage<onnx::TensorProto>(&message);
  if (tensor != nullptr && tensor->data_location() == onnx::TensorProto::EXTERNAL) return true;
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  return std::ranges::any_of(fields, [&](const auto* field) {
    if (field->message_type() == nullptr) return false;
    if (!field->is_repeated()) return holds_external_tensor(reflection.GetMessage(message, field));
    return std::ranges::any_of(std::views::iota(0, reflection.FieldSize(message, field)), [&](int i) {
      return holds_external_tensor(reflection.GetRepeatedMessage(message, field, i));
    });
  });
}

std::vector<std::string> inputs_named_in(const onnx::ModelProto& model) {
  for (const auto& entry : model.metadata_props()) {
    if (entry.key() != kInputsKey) continue;
    const std::vector<std::string_view> names = text::split(entry.value(), ",");
    return {names.begin(), names.end()};
  }
  return Model().inputs;
}

}  // namespace

std::vector<std::string> inputs_of(std::string_view onnx) {
  onnx::ModelProto model;
  return model.ParseFromString(onnx) ? inputs_named_in(model) : Model().inputs;
}

bool has_external_data(std::string_view onnx) {
  onnx::ModelProto model;
  return model.ParseFromString(onnx) && holds_external_tensor(model);
}

std::string to_onnx(const Model& source) {
  onnx::ModelProto model;
  model.set_ir_version(8);
  model.set_producer_name("cerca");
  for (const auto& [domain, version] : {std::pair{"", 17}, {"ai.onnx.ml", 3}}) {
    auto& opset = *model.add_opset_import();
    opset.set_domain(domain);
    opset.set_version(version);
  }
  onnx::GraphProto& graph = *model.mutable_graph();
  graph.set_name("ranker");
  describe(*graph.add_input(), "features", std::ssize(source.inputs));
  describe(*graph.add_output(), "score", 1);
  onnx::StringStringEntryProto& inputs = *model.add_metadata_props();
  inputs.set_key(kInputsKey);
  inputs.set_value(fmt::to_string(fmt::join(source.inputs, ",")));
  onnx::NodeProto& ensemble = *graph.add_node();
  ensemble.set_op_type("TreeEnsembleRegressor");
  ensemble.set_domain("ai.onnx.ml");
  ensemble.add_input("features");
  ensemble.add_output("score");
  write_ensemble(source.forest.value(), ensemble);
  return model.SerializeAsString();
}

std::optional<Forest> forest_in(std::string_view onnx) {
  onnx::ModelProto model;
  if (!model.ParseFromString(onnx)) return std::nullopt;
  std::vector<const onnx::NodeProto*> working;
  for (const onnx::NodeProto& node : model.graph().node()) {
    if (node.op_type() != "Identity") working.push_back(&node);
  }
  try {
    if (working.size() == 1 && working[0]->op_type() == "TreeEnsembleRegressor")
      return EnsembleReader(*working[0], inputs_named_in(model).size()).read();
    return std::nullopt;
  } catch (const NotPlain&) {
    return std::nullopt;
  }
}

}  // namespace cerca::learn
