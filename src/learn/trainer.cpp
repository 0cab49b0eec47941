#include "learn/trainer.h"

#include "forest/model.h"
#include "json/value.h"
#include "learn/booster.h"
#include "text/check.h"

namespace cerca::learn {
namespace {

constexpr int kStumps = 300;
constexpr int kRoughStumps = 100;
// Trees and depth. Each is tried only if the one before it was clearly better than its own predecessor.
constexpr std::pair<int, int> kDeeperSizes[] = {{150, 5}, {500, 6}};
constexpr double kDeeperZ = 1.28;  // In standard errors: nine chances in ten.
// Pages that a group has ordered differ little in it, so its gain is hard to see again. It stays unless it
// clearly does harm.
constexpr double kHarmZ = -2;

// cerca counts the trees itself, and takes the leaves from the depth.
std::optional<int> take_number(Parameters& parameters, const std::string& name, std::optional<int> given) {
  const auto parameter = parameters.extract(name);
  if (!parameter) return given;
  if (given) throw Error("repeated_parameter", {{"field", "parameters"}, {"name", name}});
  return static_cast<int>(
      std::clamp<std::int64_t>(json::Value::untyped(name, parameter.mapped()).integer(), INT_MIN, INT_MAX));
}

}  // namespace

Scores scores_by(const Model& model, const Dataset& dataset, std::span<const ExampleGroup> groups) {
  const auto scorer = forest::scorer_for(model, {.onnx_runtime = onnx_runtime()});
  return scorer ? model_scores(groups, {model.inputs, dataset.features}, *scorer) : formula_scores(groups);
}

Trainer::Trainer(const TrainOptions& options)
    : options_(options),
      parameters_(parse_parameters(options.parameters)),
      trees_(take_number(parameters_, "num_iterations", options.trees)),
      depth_(take_number(parameters_, "max_depth", options.depth)) {
  if (trees_) text::check_range("trees", *trees_, 1, 5000);
  if (depth_) text::check_range("depth", *depth_, 1, 12);
}

Trial Trainer::fit(const Dataset& dataset, std::span<const ExampleGroup> groups, const Recipe& recipe) {
  std::vector<std::string> names = dataset.features;
  std::erase_if(names,
                [&](const std::string& name) { return !recipe.groups.contains(feature_named(name).group); });
  const int trees = recipe.trees;
  Parameters parameters = parameters_;
  // Each stump takes one step along one feature, so more features need longer steps.
  if (recipe.depth == 1 && (recipe.is_rough || recipe.groups.size() > 1))
    parameters.emplace("learning_rate", recipe.is_rough ? "0.4" : "0.2");
  // How many fits there will be is not known ahead, so each takes a quarter of what is left.
  const double step = (1 - done_) / 4 / trees;
  const auto advance = [&] {
    done_ += step;
    if (options_.on_progress && !options_.on_progress(done_)) throw Error("training_stopped");
  };
  const Booster booster(groups, {names, dataset.features},
                        {.trees = trees,
                         .depth = recipe.depth,
                         .threads = options_.threads,
                         .parameters = parameters,
                         .after_each_tree = advance,
                         .takes_pages_ordered_by_words = recipe.groups.contains(FeatureGroup::words)});
  return {recipe, {.forest = booster.forest(), .inputs = std::move(names)}, booster.importance()};
}

Trainer::Choice Trainer::choose(const Split& split, std::span<const FeatureGroup> allowed,
                                const std::set<FeatureGroup>& in_use) {
  std::set groups{FeatureGroup::basic};
  for (const std::string& name : split.dataset.features) {
    if (const FeatureGroup group = feature_named(name).group; std::ranges::contains(allowed, group))
      groups.insert(group);
  }
  Choice choice;
  choice.groups = try_groups(split, groups, in_use);
  for (const GroupTrial& trial : choice.groups) {
    if (!trial.is_used) groups.erase(trial.group);
    choice.had_second_chance = choice.had_second_chance || !trial.is_used;
  }
  choice.trial = fit(split.dataset, split.training, {groups, trees_.value_or(kStumps), depth_.value_or(1)});
  if (!trees_ && !depth_) choose_depth(split, choice);
  return choice;
}

// Each in turn is left out if the model predicts as well without it.
std::vector<GroupTrial> Trainer::try_groups(const Split& split, std::set<FeatureGroup> kept,
                                            const std::set<FeatureGroup>& in_use) {
  if (kept.size() == 1) return {};
  const PositionBias bias(split.training);
  const auto scores_with = [&](const std::set<FeatureGroup>& groups) {
    return scores_by(fit(split.dataset, split.training, {groups, kRoughStumps, 1, true}).model, split.dataset,
                     split.held_out);
  };
  std::vector<GroupTrial> trials;
  Scores with = scores_with(kept);
  for (const FeatureGroup group : std::vector(std::next(kept.begin()), kept.end())) {
    kept.erase(group);
    Scores without = scores_with(kept);
    const double z = gain_in_prediction(split.held_out, bias, with, without);
    const bool is_used = trials.emplace_back(group, z > (in_use.contains(group) ? kHarmZ : 0), z).is_used;
    is_used ? void(kept.insert(group)) : void(with = std::move(without));
  }
  return trials;
}

void Trainer::choose_depth(const Split& split, Choice& choice) {
  for (const auto& [trees, depth] : kDeeperSizes) {
    Trial deeper = fit(split.dataset, split.training, {choice.trial.recipe.groups, trees, depth});
    const Lead lead =
        lead_at_equal_positions(split.judged, scores_by(deeper.model, split.dataset, split.judged),
                                scores_by(choice.trial.model, split.dataset, split.judged));
    if (lead.least() < kDeeperZ) return;
    choice.trial = std::move(deeper);
    choice.had_second_chance = true;
  }
}

}  // namespace cerca::learn
