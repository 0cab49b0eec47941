#include <algorithm>

#include "api/names.h"
#include "api/responses.h"
#include "text/words.h"

namespace cerca::json {
namespace {

void write_summary(Writer& out, const std::vector<ValueCount>& counts) { out.value(counts); }

template <class T>
void write_summary(Writer& out, const ValueRange<T>& range) {
  out.object([&] {
    out.field("min", range.min);
    out.field("max", range.max);
  });
}

void write_facets(Writer& out, const Facets& facets) {
  const auto has = [&](std::string_view name) { return std::ranges::contains(facets.counted, name); };
  out.field("providers", facets.providers);
  if (has("subcategory")) out.field("subcategories", facets.subcategories);
  if (has("tags")) out.field("tags", facets.tags);
  if (has("price")) {
    out.field("prices", facets.prices);
    out.field("unpriced", facets.unpriced);
  }
  if (has("rating")) {
    out.field("ratings", facets.ratings);
    out.field("unrated", facets.unrated);
  }
  if (facets.fields.empty()) return;
  out.key("fields").object([&] {
    for (const FieldFacet& field : facets.fields)
      std::visit([&](const auto& summary) { write_summary(out.escaped_key(field.name), summary); },
                 field.summary);
  });
}

// An app's strings count in UTF-16.
void write_spans(Writer& out, const Highlight& highlight) {
  const bool is_ascii = text::is_ascii(highlight.text);
  std::size_t bytes = 0;
  std::size_t units = 0;
  const auto offset_of = [&](std::size_t at) {
    const std::size_t from = std::exchange(bytes, at);
    return is_ascii ? at
                    : units += text::utf16_length(std::string_view(highlight.text).substr(from, at - from));
  };
  out.array([&] {
    for (const auto [begin, end] : highlight.spans) out.value(std::array{offset_of(begin), offset_of(end)});
  });
}

void write_highlights(Writer& out, const std::vector<Highlight>& highlights) {
  if (const auto description = std::ranges::find(highlights, "description", &Highlight::field);
      description != highlights.end())
    out.field("description", description->text);
  out.key("highlights").object([&] {
    for (const Highlight& highlight : highlights) write_spans(out.escaped_key(highlight.field), highlight);
  });
}

void write_value(Writer& out, const Intent& intent) {
  switch (intent.kind) {
    case Intent::Kind::now: out.field("value", true); break;
    case Intent::Kind::cheap: out.field("value", "cheapest"); break;
    case Intent::Kind::best: out.field("value", "rating"); break;
    case Intent::Kind::max_price: out.field("value", std::get<double>(intent.value)); break;
    case Intent::Kind::when:
      out.key("value").object([&] {
        out.field("from", std::get<TimeSpan>(intent.value).from);
        out.field("to", std::get<TimeSpan>(intent.value).to);
      });
      break;
    case Intent::Kind::place:
      const auto& [name, center] = std::get<NamedPlace>(intent.value);
      out.field("value", name);
      out.field("lat", Rounded{center.lat, 7});
      out.field("lon", Rounded{center.lon, 7});
  }
}

}  // namespace

void write(Writer& out, const Intent& intent) {
  out.object([&] {
    out.field("kind", kIntentNames[std::to_underlying(intent.kind)]);
    out.field("words", intent.words);
    write_value(out, intent);
    out.field("applied", intent.applied);
  });
}

void write(Writer& out, const WordDiagnosis& word) {
  out.object([&] {
    out.field("word", word.word);
    out.field("role", api::kWordRoleNames[word.role]);
    out.text_or_null("field", word.field);
    if (word.field.empty()) return;
    out.field("matched", word.matched);
    out.field("typos", word.typos);
  });
}

void write(Writer& out, const api::Suggestions& suggestions) {
  out.object([&] {
    out.field("suggestions", suggestions.trades);
    out.field("providers", suggestions.providers);
  });
}

void write(Writer& out, const Signals& signals) {
  out.object([&] {
    for (const auto& [name, signal] : kSignals) out.field(name, signals.*signal);
  });
}

void write(Writer& out, const SearchResult& result) {
  out.object([&] {
    out.field("id", result.id);
    out.field("name", result.name);
    out.field("score", Rounded{result.score, 6});
    out.field_if("model_score", result.model_score);
    if (result.explored) out.field("explored", true);
    if (result.hired_before) out.field("hired_before", true);
    out.field("distance_km", Rounded{result.distance_km, 3});
    out.field("category", result.category);
    out.text_or_null("subcategory", result.subcategory);
    if (!result.listing_id.empty()) out.field("listing_id", result.listing_id);
    if (!result.title.empty()) out.field("title", result.title);
    out.field("match", api::kMatchNames[result.match]);
    out.field("price", result.price);
    if (!result.unit.empty()) out.field("unit", result.unit);
    out.field("rating", result.rating.transform([](double mean) { return Rounded{mean, 2}; }));
    out.field("rating_count", result.rating_count);
    if (!result.attributes.empty()) out.field("attributes", Raw{result.attributes});
    if (result.match >= Match::name) write_highlights(out, result.highlights);
    if (result.place) {
      out.field("lat", Rounded{result.place->lat, 7});
      out.field("lon", Rounded{result.place->lon, 7});
    }
    if (result.explanation) {
      out.field("signals", result.explanation->signals);
      out.field("weights", result.explanation->weights);
      out.field("gate", result.explanation->gate);
      out.field("features", result.explanation->features);
      out.key("more_features").object([&] {
        for (const auto& [name, value] : result.explanation->more_features)
          out.escaped_key(name).value(value);
      });
    }
  });
}

void write(Writer& out, const Meaning& meaning) {
  out.object([&] {
    out.field("category", meaning.category);
    out.text_or_null("subcategory", meaning.subcategory);
    out.field("confidence", Rounded{meaning.confidence, 2});
  });
}

void write(Writer& out, const NamedCount& count) {
  out.object([&] {
    out.field("name", count.name);
    out.field("providers", count.providers);
  });
}

void write(Writer& out, const ValueCount& count) {
  out.object([&] {
    std::visit([&](const auto& value) { out.field("value", value); }, count.value);
    out.field("providers", count.providers);
  });
}

void write(Writer& out, const Band& band) {
  out.object([&] {
    out.field("from", band.from);
    out.field("to", band.to);
    out.field("providers", band.providers);
  });
}

void write(Writer& out, const SearchResponse& response) {
  out.object([&] {
    out.text_or_null("search_id", response.search_id);
    out.text_or_null("next_cursor", response.next_cursor);
    out.field("radius_km", response.radius_km);
    if (!response.variant.empty()) out.field("variant", response.variant);
    if (response.understood) {
      out.key("understood").object([&] {
        out.text_or_null("name", response.understood->name);
        out.field("trade", response.understood->trade);
        out.field("runners_up", response.understood->runners_up);
        out.field("intents", response.understood->intents);
      });
    }
    if (response.notice) {
      out.key("notice").object([&] {
        out.field("code", api::kNoticeNames[response.notice->code]);
        out.field("message", response.notice->message);
        out.field("closest", response.notice->closest);
      });
    }
    out.field_if("total", response.total);
    out.field("results", response.results);
    if (response.facets) out.key("facets").object([&] { write_facets(out, *response.facets); });
  });
}

void write(Writer& out, const Suggestion& suggestion) {
  out.object([&] {
    out.field("text", suggestion.text);
    out.field("category", suggestion.category);
    out.text_or_null("subcategory", suggestion.subcategory);
  });
}

void write(Writer& out, const Diagnosis& diagnosis) {
  out.object([&] {
    out.field("message", diagnosis.message);
    out.text_or_null("excluded_by", diagnosis.excluded_by ? api::kRuleNames[*diagnosis.excluded_by] : "");
    if (!diagnosis.failed_term.empty()) out.field("failed_term", diagnosis.failed_term);
    if (!diagnosis.words.empty()) out.field("words", diagnosis.words);
    out.field("rank", diagnosis.rank);
    out.field_if("formula_rank", diagnosis.formula_rank);
    out.field_if("result", diagnosis.result);
    if (!diagnosis.last_on_page) return;
    out.field("last_on_page", diagnosis.last_on_page);
    out.field("gap", diagnosis.gap);
    out.field("gate_gap", diagnosis.gate_gap);
  });
}

void write(Writer& out, const PriceRange& range) { out.value(std::array{range.low, range.high}); }

void write(Writer& out, const ReferencePrice& price) {
  out.object([&] {
    out.field("kind", api::kPriceKindNames[price.kind]);
    out.field("count", price.count);
    out.field("excluded", price.excluded);
    out.field("mean", price.mean);
    out.field_if("cv", price.cv);
    out.field_if("n_eff", price.n_eff);
    out.field_if("interval", price.interval);
    out.field_if("typical", price.typical);
    out.field_if("economy", price.economy);
    out.field_if("premium", price.premium);
    out.field("label", price.label);
    if (!price.histogram.empty()) out.field("histogram", price.histogram);
  });
}

}  // namespace cerca::json
