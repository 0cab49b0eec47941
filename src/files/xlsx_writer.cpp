#include "files/xlsx_writer.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <fmt/format.h>

#include "cerca/error.h"

namespace cerca::files {
namespace {

// The least that ECMA-376 asks of a workbook, besides its sheet.
constexpr std::pair<const char*, std::string_view> kFixedParts[] = {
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

void check(CPLErr result) {
  if (result >= CE_Failure) throw Error("cannot_write_workbook", {{"detail", CPLGetLastErrorMsg()}});
}

}  // namespace

XlsxWriter::XlsxWriter() : zip_(CPLCreateZip(file_.path(), nullptr), [](void* zip) { CPLCloseZip(zip); }) {
  for (const auto& [name, xml] : kFixedParts) {
    start_part(name);
    write(xml);
    check(CPLCloseFileInZip(zip_.get()));
  }
  start_part("xl/worksheets/sheet1.xml");
  write(R"(<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>)");
}

void XlsxWriter::start_part(const char* name) {
  CPLStringList options;
  options.AddString("ZIP64=NO");  // Which not every spreadsheet opens.
  check(CPLCreateFileInZip(zip_.get(), name, options.List()));
  write("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
}

void XlsxWriter::write(std::string_view bytes) {
  check(CPLWriteFileInZip(zip_.get(), bytes.data(), static_cast<int>(bytes.size())));
}

void XlsxWriter::add_row(std::span<const std::string> cells) {
  if (++rows_ > 1 << 20) throw Error("sheet_too_long");
  std::string xml = fmt::format(R"(<row r="{}">)", rows_);
  for (const std::string& cell : cells) {
    if (cell.empty()) {
      xml += "<c/>";
      continue;
    }
    const std::unique_ptr<char, VSIFreeReleaser> escaped(
        CPLEscapeString(cell.data(), static_cast<int>(cell.size()), CPLES_XML));
    xml.append(R"(<c t="inlineStr"><is><t>)").append(escaped.get()).append("</t></is></c>");
  }
  write(xml.append("</row>"));
}

std::string_view XlsxWriter::finish() {
  write("</sheetData></worksheet>");
  check(CPLCloseFileInZip(zip_.get()));
  check(CPLCloseZip(zip_.release()));
  return file_.bytes();
}

}  // namespace cerca::files
