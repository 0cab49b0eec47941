// Reads a workbook's cells as the text that is stored in them. Styles are not read, so a date is its count of
// days.
#include <charconv>
#include <filesystem>

#include "cerca/error.h"
#include "files/spreadsheet_text.h"
#include "files/table.h"
#include "files/xlsx_text.h"
#include "files/xml.h"
#include "text/fold.h"
#include "text/hash.h"

namespace cerca::files {
namespace {

[[noreturn]] void refuse_damage(std::string_view detail) {
  throw Error("damaged_workbook", {{"detail", detail}});
}

std::size_t number_in(std::string_view text) {
  std::size_t number = 0;
  if (std::from_chars(text.begin(), text.end(), number).ec != std::errc()) refuse_damage(text::quote(text));
  return number;
}

// From 0, for a reference such as AB12.
std::size_t column_of(std::string_view reference) {
  const std::string_view letters = reference.substr(0, reference.find_first_of("0123456789"));
  if (letters.empty() || letters.size() > 3) refuse_damage(text::quote(reference));
  std::size_t column = 0;
  for (const char letter : letters) column = column * 26 + static_cast<std::size_t>((letter - 1) & 31) + 1;
  return column - 1;
}

// Where the workbook's parts are in the archive.
class Relationships final : public XmlReader {
 public:
  explicit Relationships(const ZipReader& zip) : XmlReader(zip.open("xl/_rels/workbook.xml.rels")) { read(); }

  text::Map<std::string> sheets_by_id;
  std::string shared_strings = "xl/sharedStrings.xml";

 private:
  void on_start(std::string_view /*element*/, Attributes attributes) override {
    const auto path = [&] {
      return (std::filesystem::path("/xl") / attributes["Target"]).lexically_normal().relative_path();
    };
    if (attributes["Type"].ends_with("/sharedStrings")) shared_strings = path();
    if (attributes["Type"].ends_with("/worksheet")) sheets_by_id[std::string(attributes["Id"])] = path();
  }
};

class Workbook final : public XmlReader {
 public:
  static constexpr const char* kPath = "xl/workbook.xml";
  struct Sheet {
    std::string name;
    std::string path;
  };

  explicit Workbook(const ZipReader& zip) : XmlReader(zip.open(kPath)), parts(zip) { read(); }

  Relationships parts;
  std::vector<Sheet> sheets;
  bool counts_from_1904 = false;  // As those that began on an old Mac do.

 private:
  void on_start(std::string_view element, Attributes attributes) override {
    if (element == "workbookPr" && (attributes["date1904"] == "1" || attributes["date1904"] == "true"))
      counts_from_1904 = true;
    if (element != "sheet") return;
    if (const auto part = parts.sheets_by_id.find(attributes["id"]); part != parts.sheets_by_id.end())
      sheets.push_back({std::string(attributes["name"]), part->second});
  }
};

// Gathers a value from its runs of text, without their pronunciation or its formula.
class ValueReader : public XmlReader {
 protected:
  using XmlReader::XmlReader;

  void on_start(std::string_view element, Attributes /*attributes*/) override {
    is_in_pronunciation_ = is_in_pronunciation_ || element == "rPh";
    is_in_value_ = !is_in_pronunciation_ && (element == "t" || element == "v");
  }
  void on_text(std::string_view piece) override {
    if (is_in_value_) value_ += piece;
    if (value_.size() > kMaxRowBytes) throw Error("row_too_long");
  }
  void on_end(std::string_view element) override {
    is_in_pronunciation_ = is_in_pronunciation_ && element != "rPh";
    is_in_value_ = false;
  }
  std::string take_value() {
    unescape_xlsx_text(value_);
    return std::exchange(value_, {});
  }

 private:
  std::string value_;
  bool is_in_value_ = false;
  bool is_in_pronunciation_ = false;
};

class SharedStrings final : public ValueReader {
 public:
  explicit SharedStrings(ZipEntry file) : ValueReader(std::move(file)) { read(); }

  std::vector<std::string> all;

 private:
  void on_end(std::string_view element) override {
    ValueReader::on_end(element);
    if (element == "si") all.push_back(take_value());
  }
};

// Gives only the rows that hold something, each as far as its last such cell.
class SheetReader final : public ValueReader {
 public:
  SheetReader(ZipEntry file, std::span<const std::string> shared_strings)
      : ValueReader(std::move(file)), shared_strings_(shared_strings) {}

  bool operator()(std::vector<std::string>& cells, std::size_t& number) {
    cells_ = &cells;
    cells.clear();
    const bool has_row = read();
    number = row_;
    return has_row;
  }

 private:
  void on_start(std::string_view element, Attributes attributes) override {
    ValueReader::on_start(element, attributes);
    if (element == "row") {
      row_ = attributes["r"].empty() ? row_ + 1 : number_in(attributes["r"]);
      column_ = row_bytes_ = 0;
    } else if (element == "c") {
      if (!attributes["r"].empty()) column_ = column_of(attributes["r"]);
      type_ = attributes["t"];
    }
  }

  void on_end(std::string_view element) override {
    ValueReader::on_end(element);
    if (element == "row" && !cells_->empty()) pause();
    if (element != "c") return;
    if (std::string value = take_value(); !value.empty()) add_cell(std::move(value));
    ++column_;
  }

  void add_cell(std::string value) {
    if (type_ == "s") {
      const std::size_t index = number_in(text::trim(value));
      if (index >= shared_strings_.size()) refuse_damage(text::quote(value));
      value = shared_strings_[index];
    }
    if (type_ != "e" && reads_as_failed_formula(value)) value.insert(0, "'");
    row_bytes_ += value.size();
    if (row_bytes_ > kMaxRowBytes) throw Error("row_too_long");
    // One cell past the limit stands for all that are.
    const std::size_t column = std::min(column_, kMaxColumns);
    cells_->resize(std::max(cells_->size(), column + 1));
    (*cells_)[column] = std::move(value);
  }

  std::span<const std::string> shared_strings_;
  std::vector<std::string>* cells_ = nullptr;
  std::size_t row_ = 0;
  std::size_t column_ = 0;
  std::size_t row_bytes_ = 0;
  std::string type_;
};

}  // namespace

Table read_xlsx(std::string_view bytes, const HeaderScore& header_score) {
  const ZipReader zip(bytes);
  if (!zip.has(Workbook::kPath)) throw Error("not_workbook");
  const Workbook book(zip);
  std::vector<std::string> shared_strings;
  if (zip.has(book.parts.shared_strings))
    shared_strings = std::move(SharedStrings(zip.open(book.parts.shared_strings)).all);

  FoundHeader header;
  const Workbook::Sheet* chosen = nullptr;
  for (const Workbook::Sheet& sheet : book.sheets) {
    SheetReader rows(zip.open(sheet.path), shared_strings);
    if (const FoundHeader found = find_header(std::ref(rows), header_score); found.beats(header)) {
      header = found;
      chosen = &sheet;
    }
  }
  if (chosen == nullptr) throw Error("empty_workbook");

  Table table;
  table.format = Table::Format::xlsx;
  if (book.counts_from_1904) table.day_zero = std::chrono::local_days(std::chrono::year(1904) / 1 / 1);
  table.description = "xlsx, sheet " + text::quote(chosen->name);
  if (book.sheets.size() > 1)
    table.notices.push_back("only the sheet " + text::quote(chosen->name) + " was read, of " +
                            std::to_string(book.sheets.size()));
  SheetReader rows(zip.open(chosen->path), shared_strings);
  fill_table(std::ref(rows), header, table);
  return table;
}

}  // namespace cerca::files
