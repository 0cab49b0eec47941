#include "index/text_writer.h"

#include <ranges>

#include "index/lanes.h"

namespace cerca::index {
namespace {

// That part and all after it are to be made one, with so many new providers.
std::size_t first_to_merge(std::span<const TextPart> parts, std::size_t newer) {
  std::size_t first = parts.size();
  for (std::size_t i = first; i-- > 0; newer += parts[i].provider_count) {
    const bool is_half_stale = 2 * parts[i].provider_count < parts[i].segment->size();
    if (is_half_stale || parts[i].provider_count <= 2 * newer) first = i;
  }
  return first;
}

}  // namespace

std::shared_ptr<const Phrasebook> TextWriter::phrasebook_for(const Settings& settings) {
  const config::Config& config = *settings.words.config;
  const auto analyzer = std::make_shared<const words::Analyzer>(config.words);
  return std::make_shared<const Phrasebook>(
      words::Lexicon(config.catalog, analyzer), words::Cues(*analyzer),
      words::Places(settings.neighborhoods ? settings.neighborhoods->centers() : std::vector<NamedPlace>(),
                    *analyzer));
}

TextSlot TextWriter::take_slot() {
  if (free_slots_.empty()) return slot_count_++;
  const TextSlot slot = free_slots_.back();
  free_slots_.pop_back();
  return slot;
}

void TextWriter::replace(const IndexedProvider* before, const IndexedProvider* after, Index& index) {
  if (!index.text.phrasebook || before == after) return;
  const TextSlot slot = (after != nullptr ? after : before)->text_slot();
  if (before != nullptr && waiting_.erase(slot) == 0) {
    const DocumentAddress address = index.text.addresses[slot];
    TextPart& part = index.text.parts.edit()[address.part];
    const bool keeps_document =
        after != nullptr && before->has_same_texts(*after) &&
        placement_of(*before, index.vocabulary) == placement_of(*after, index.vocabulary);
    part.sketches.edit(address.document) = keeps_document ? sketch_of(*after) : Sketch();
    if (keeps_document) return;
    --part.provider_count;
  }
  after != nullptr ? void(waiting_[slot] = after) : free_slots_.push_back(slot);
}

void TextWriter::commit(Index& index, std::vector<const IndexedProvider*> more) {
  TextIndex& text = index.text;
  std::vector<const IndexedProvider*> providers = std::move(more);
  providers.append_range(std::exchange(waiting_, {}) | std::views::values);
  const std::size_t first = first_to_merge(*text.parts, providers.size());
  if (!text.phrasebook || (first == text.parts->size() && providers.empty())) return;

  for (const TextPart& part : std::span(*text.parts).subspan(first)) {
    for (Document document = 0; document < part.segment->size(); ++document) {
      if (const IndexedProvider* provider = part.sketches[document].provider) providers.push_back(provider);
    }
  }
  text.parts.edit().resize(first);
  if (providers.empty()) return;
  TextPart merged{std::make_shared<const TextSegment>(providers, index.vocabulary, text.phrasebook->catalog),
                  {},
                  providers.size()};
  for (Document document = 0; document < providers.size(); ++document) {
    merged.sketches.edit(document) = sketch_of(*providers[document]);
    text.addresses.edit(providers[document]->text_slot()) = {static_cast<std::uint32_t>(first), document};
  }
  text.parts.edit().push_back(std::move(merged));
}

}  // namespace cerca::index
