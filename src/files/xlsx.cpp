#include "files/xlsx.h"

#include <cpl_conv.h>
#include <gdal.h>
#include <ogr_api.h>

#include <memory>
#include <mutex>

#include "cerca/error.h"
#include "files/gdal.h"
#include "text/fold.h"

extern "C" void RegisterOGRXLSX();

namespace cerca::files {
namespace {

using Dataset = std::unique_ptr<void, decltype([](GDALDatasetH dataset) { GDALClose(dataset); })>;
using Feature =
    std::unique_ptr<void, decltype([](void* feature) { OGR_F_Destroy(static_cast<OGRFeatureH>(feature)); })>;

GDALDriverH driver() {
  static std::once_flag registered;
  std::call_once(registered, RegisterOGRXLSX);
  return GDALGetDriverByName("XLSX");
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
  driver();
  // With the styles in sight, GDAL drops the time of day from cells formatted h:mm. Without them, a date is
  // its count of days, which is whole.
  constexpr std::string_view kStyles = "xl/styles.xml";
  for (std::size_t at = 0; (at = bytes.find(kStyles, at)) != std::string::npos;) bytes[at] = '_';
  const MemoryFile file(bytes, "book.xlsx");
  // As text: left to guess, GDAL would read the price 10.000 as 10.
  constexpr const char* kOptions[] = {"HEADERS=DISABLE", "FIELD_TYPES=STRING", nullptr};
  constexpr const char* kDrivers[] = {"XLSX", nullptr};
  const Dataset book(GDALOpenEx(file.path(), GDAL_OF_VECTOR, kDrivers, kOptions, nullptr));
  if (!book) throw Error(Error::Kind::invalid, "the file is a zip archive, but not a whole xlsx workbook");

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
  if (CPLGetLastErrorType() >= CE_Failure)
    throw Error(Error::Kind::invalid, std::string("the workbook is damaged: ") + CPLGetLastErrorMsg());
  if (chosen == nullptr) throw Error(Error::Kind::invalid, "the workbook is empty");

  Table table;
  table.format = Table::Format::xlsx;
  table.description = "xlsx, sheet " + text::quote(OGR_L_GetName(chosen));
  if (sheets > 1)
    table.notices.push_back("only the sheet " + text::quote(OGR_L_GetName(chosen)) + " was read, of " +
                            std::to_string(sheets));
  fill_table(rows_of(chosen), header, table);
  return table;
}

std::string write_xlsx(const Table& table) {
  if (table.size() >= 1 << 20)
    throw Error(Error::Kind::invalid,
                "a sheet holds at most 1,048,575 listings; export as CSV or JSON Lines");
  const MemoryFile file({}, "book.xlsx");
  Dataset book(GDALCreate(driver(), file.path(), 0, 0, 0, GDT_Unknown, nullptr));
  OGRLayerH sheet = GDALDatasetCreateLayer(book.get(), "providers", nullptr, wkbNone, nullptr);
  for (const std::string& name : table.header) {
    OGRFieldDefnH field = OGR_Fld_Create(name.c_str(), OFTString);
    OGR_L_CreateField(sheet, field, FALSE);
    OGR_Fld_Destroy(field);
  }
  for (std::size_t row = 0; row < table.size(); ++row) {
    const Feature feature(OGR_F_Create(OGR_L_GetLayerDefn(sheet)));
    auto* const handle = static_cast<OGRFeatureH>(feature.get());
    for (std::size_t column = 0; column < table.header.size(); ++column) {
      const std::string cell(*table.cell(row, column));
      if (!cell.empty()) OGR_F_SetFieldString(handle, static_cast<int>(column), cell.c_str());
    }
    if (OGR_L_CreateFeature(sheet, handle) != OGRERR_NONE) break;
  }
  book.reset();
  if (CPLGetLastErrorType() >= CE_Failure)
    throw Error(Error::Kind::unavailable, std::string("cannot write the workbook: ") + CPLGetLastErrorMsg());
  return std::string(file.bytes());
}

}  // namespace cerca::files
