#pragma once

#include <ostream>

#include "cerca/engine.h"
#include "text/names.h"

namespace cerca::files {

enum class ExportFormat { jsonl, csv, tsv, xlsx, geojson };
inline constexpr text::Names<ExportFormat, 5> kExportFormatNames{"jsonl", "csv", "tsv", "xlsx", "geojson"};

// Every provider, in a form that `import_file` reads back whole in any locale. Returns how many.
std::size_t export_providers(const Engine& engine, ExportFormat format, std::ostream& out);

// Text as a cell of a CSV or TSV file: quoted if need be, and never a formula.
std::string delimited_cell(std::string_view text);

}  // namespace cerca::files
