#include <cpl_conv.h>
#include <cpl_minixml.h>
#include <cpl_string.h>
#include <gdal.h>
#include <ogr_api.h>

#include <memory>
#include <mutex>

#include "cerca/error.h"
#include "files/gdal.h"
#include "files/table.h"
#include "text/fold.h"

extern "C" void RegisterOGRXLSX();

namespace cerca::files {
namespace {

using Dataset = std::unique_ptr<void, decltype([](GDALDatasetH dataset) { GDALClose(dataset); })>;
using Feature =
    std::unique_ptr<void, decltype([](void* feature) { OGR_F_Destroy(static_cast<OGRFeatureH>(feature)); })>;

[[noreturn]] void refuse_damage() { throw Error("damaged_workbook", {{"detail", CPLGetLastErrorMsg()}}); }

// As workbooks that began on an old Mac do. GDAL's driver does not look.
bool counts_from_1904(const MemoryFile& book) {
  constexpr int kMostBytes = 10'000'000;
  const std::string part = std::string("/vsizip/") + book.path() + "/xl/workbook.xml";
  GByte* bytes = nullptr;
  const bool was_read = VSIIngestFile(nullptr, part.c_str(), &bytes, nullptr, kMostBytes) != 0;
  const std::unique_ptr<char, VSIFreeReleaser> xml(reinterpret_cast<char*>(bytes));
  const CPLXMLTreeCloser tree(was_read ? CPLParseXMLString(xml.get()) : nullptr);
  if (!tree) refuse_damage();
  CPLStripXMLNamespace(tree.get(), nullptr, TRUE);
  return CPLTestBool(CPLGetXMLValue(tree.get(), "=workbook.workbookPr.date1904", "false"));
}

RowSource rows_of(OGRLayerH sheet) {
  OGR_L_ResetReading(sheet);
  return [sheet](std::vector<std::string>& cells, std::size_t& number) {
    const Feature row(OGR_L_GetNextFeature(sheet));
    if (!row) return false;
    auto* const handle = static_cast<OGRFeatureH>(row.get());
    number = static_cast<std::size_t>(OGR_F_GetFID(handle));
    cells.resize(static_cast<std::size_t>(OGR_F_GetFieldCount(handle)));
    for (int column = 0; std::string& cell : cells) cell = OGR_F_GetFieldAsString(handle, column++);
    return true;
  };
}

}  // namespace

Table read_xlsx(std::string bytes, const HeaderScore& header_score) {
  static std::once_flag registered;
  std::call_once(registered, RegisterOGRXLSX);
  // With the styles in sight, GDAL drops the time of day from cells formatted h:mm. Without them, a date is
  // its count of days, which is whole.
  constexpr std::string_view kStyles = "xl/styles.xml";
  for (std::size_t at = 0; (at = bytes.find(kStyles, at)) != std::string::npos;) bytes[at] = '_';
  const MemoryFile file(bytes, "book.xlsx");
  // As text: left to guess, GDAL would read the price 10.000 as 10. Given as options of the opening, these
  // would reach only the first sheet.
  const CPLConfigOptionSetter as_text("OGR_XLSX_FIELD_TYPES", "STRING", false);
  const CPLConfigOptionSetter as_rows("OGR_XLSX_HEADERS", "DISABLE", false);
  constexpr const char* kDrivers[] = {"XLSX", nullptr};
  const Dataset book(GDALOpenEx(file.path(), GDAL_OF_VECTOR, kDrivers, nullptr, nullptr));
  if (!book) throw Error("not_workbook");

  FoundHeader header;
  OGRLayerH chosen = nullptr;
  const int sheets = GDALDatasetGetLayerCount(book.get());
  for (int i = 0; i < sheets; ++i) {
    OGRLayerH sheet = GDALDatasetGetLayer(book.get(), i);
    if (const FoundHeader found = find_header(rows_of(sheet), header_score); found.beats(header)) {
      header = found;
      chosen = sheet;
    }
  }
  if (CPLGetLastErrorType() >= CE_Failure) refuse_damage();
  if (chosen == nullptr) throw Error("empty_workbook");

  Table table;
  table.format = Table::Format::xlsx;
  if (counts_from_1904(file)) table.day_zero = std::chrono::local_days(std::chrono::year(1904) / 1 / 1);
  table.description = "xlsx, sheet " + text::quote(OGR_L_GetName(chosen));
  if (sheets > 1)
    table.notices.push_back("only the sheet " + text::quote(OGR_L_GetName(chosen)) + " was read, of " +
                            std::to_string(sheets));
  fill_table(rows_of(chosen), header, table);
  return table;
}

}  // namespace cerca::files
