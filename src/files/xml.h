#pragma once

#include <exception>
#include <memory>
#include <string_view>

#include "files/zip.h"

struct XML_ParserStruct;

namespace cerca::files {

// Reads an XML file of an archive piece by piece, through Expat. Names come without their prefixes.
class XmlReader {
 public:
  class Attributes {
   public:
    explicit Attributes(const char** pairs) : pairs_(pairs) {}
    // Empty if it is absent.
    std::string_view operator[](std::string_view name) const;

   private:
    const char** pairs_;
  };

  explicit XmlReader(ZipEntry file);
  XmlReader(const XmlReader&) = delete;
  virtual ~XmlReader() = default;

  // Goes on until a handler calls `pause`. False if the file ends first.
  bool read();

 protected:
  void pause();

 private:
  virtual void on_start(std::string_view element, Attributes attributes) = 0;
  virtual void on_text(std::string_view /*piece*/) {}
  virtual void on_end(std::string_view /*element*/) {}

  static void guarded(void* reader, const auto& handle) noexcept;

  ZipEntry file_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> parser_;
  std::exception_ptr failure_;
};

}  // namespace cerca::files
