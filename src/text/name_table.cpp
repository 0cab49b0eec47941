#include "text/name_table.h"

#include <algorithm>
#include <ranges>

#include "text/fold.h"

namespace cerca::text {

void NameTable::Layer::respell(NameId id, std::string name) {
  (id >= first ? entries[id - first].name : respelled[id]) = std::move(name);
}

void NameTable::Layer::append(const Layer& later) {
  ids.insert(later.ids.begin(), later.ids.end());
  entries.append_range(later.entries);
  for (const auto& [id, name] : later.respelled) respell(id, name);
}

NameTable::NameTable(const NameTable& other) : shared_(other.shared_), newest_(other.newest_) {
  constexpr std::size_t kMostCopied = 256;
  if (newest_.ids.size() <= kMostCopied) return;
  Layer last = std::exchange(newest_, {static_cast<NameId>(size())});
  for (; !shared_.empty() && shared_.back()->ids.size() <= 2 * last.ids.size(); shared_.pop_back()) {
    Layer both = *shared_.back();
    both.append(last);
    last = std::move(both);
  }
  shared_.push_back(std::make_shared<const Layer>(std::move(last)));
}

const NameTable::Entry& NameTable::entry(NameId id) const {
  const Layer* layer = &newest_;
  for (std::size_t earlier = shared_.size(); id < layer->first;) layer = shared_[--earlier].get();
  return layer->entries[id - layer->first];
}

const std::string& NameTable::operator[](NameId id) const {
  const Layer* layer = &newest_;
  for (std::size_t earlier = shared_.size(); id < layer->first; layer = shared_[--earlier].get()) {
    if (const auto found = layer->respelled.find(id); found != layer->respelled.end()) return found->second;
  }
  return layer->entries[id - layer->first].name;
}

NameId NameTable::find_spelling(std::string_view name) const {
  for (const auto& layer : shared_) {
    if (const auto found = layer->ids.find(name); found != layer->ids.end()) return found->second;
  }
  const auto found = newest_.ids.find(name);
  return found == newest_.ids.end() ? kNoName : found->second;
}

NameId NameTable::find(std::string_view name) const {
  const NameId id = find_spelling(name);
  return id != kNoName ? id : find_spelling(fold(name));
}

NameId NameTable::add(std::string_view name) {
  std::string folded = fold(name);
  NameId id = find_spelling(folded);
  if (id == kNoName) {
    id = static_cast<NameId>(size());
    newest_.ids.emplace(folded, id);
    const LetterPairs pairs = letter_pairs_of(folded);
    newest_.entries.push_back({std::string(name), std::move(folded), pairs});
  }
  if (name > (*this)[id]) newest_.respell(id, std::string(name));
  newest_.ids.emplace(name, id);
  return id;
}

}  // namespace cerca::text
