#include "files/xlsx_writer.h"

#include <fmt/format.h>

#include <vector>

#include "cerca/error.h"
#include "files/xlsx_text.h"
#include "files/zip.h"

namespace cerca::files {
namespace {

// The least that ECMA-376 asks of a workbook, besides its sheet.
constexpr FileToZip kFixedParts[] = {
    {"[Content_Types].xml", R"(<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Override PartName="/xl/workbook.xml"
 ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml"
 ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"/></Types>)"},
    {"_rels/.rels", R"(<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="rId1" Target="xl/workbook.xml"
 Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>)"},
    {"xl/workbook.xml", R"(<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"
 xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
<sheets><sheet name="providers" sheetId="1" r:id="rId1"/></sheets></workbook>)"},
    {"xl/_rels/workbook.xml.rels",
     R"(<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="rId1" Target="worksheets/sheet1.xml"
 Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>)"}};

}  // namespace

XlsxWriter::XlsxWriter()
    : sheet_(R"(<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>)") {}

void XlsxWriter::add_row(std::span<const std::string> cells) {
  if (++rows_ > 1 << 20) throw Error("sheet_too_long");
  sheet_ += fmt::format(R"(<row r="{}">)", rows_);
  for (const std::string& cell : cells) {
    if (cell.empty()) {
      sheet_ += "<c/>";
      continue;
    }
    sheet_ += R"(<c t="inlineStr"><is><t>)";
    append_xlsx_text(sheet_, cell);
    sheet_ += "</t></is></c>";
  }
  sheet_ += "</row>";
}

std::string XlsxWriter::finish() {
  sheet_ += "</sheetData></worksheet>";
  std::vector parts(std::from_range, kFixedParts);
  parts.push_back({"xl/worksheets/sheet1.xml", sheet_});
  return zipped(parts);
}

}  // namespace cerca::files
