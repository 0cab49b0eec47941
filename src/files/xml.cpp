#include "files/xml.h"

#include <expat.h>

#include "cerca/error.h"

namespace cerca::files {
namespace {

std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

}  // namespace

std::string_view XmlReader::Attributes::operator[](std::string_view name) const {
  for (const char** pair = pairs_; *pair != nullptr; pair += 2) {
    if (without_prefix(pair[0]) == name) return pair[1];
  }
  return {};
}

// An exception must not pass through Expat, which is C.
void XmlReader::guarded(void* reader, const auto& handle) noexcept {
  auto& self = *static_cast<XmlReader*>(reader);
  try {
    if (!self.failure_) handle(self);
  } catch (...) {
    self.failure_ = std::current_exception();
    XML_StopParser(self.parser_.get(), XML_FALSE);
  }
}

XmlReader::XmlReader(ZipEntry file)
    : file_(std::move(file)), parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
  XML_SetUserData(parser_.get(), this);
  XML_SetElementHandler(
      parser_.get(),
      [](void* reader, const char* name, const char** pairs) {
        guarded(reader, [&](XmlReader& self) { self.on_start(without_prefix(name), Attributes(pairs)); });
      },
      [](void* reader, const char* name) {
        guarded(reader, [&](XmlReader& self) { self.on_end(without_prefix(name)); });
      });
  XML_SetCharacterDataHandler(parser_.get(), [](void* reader, const char* text, int size) {
    guarded(reader, [&](XmlReader& self) { self.on_text({text, static_cast<std::size_t>(size)}); });
  });
}

void XmlReader::pause() { XML_StopParser(parser_.get(), XML_TRUE); }

bool XmlReader::read() {
  char buffer[1 << 16];
  for (XML_Status status = XML_STATUS_OK; status != XML_STATUS_SUSPENDED;) {
    XML_ParsingStatus state;
    XML_GetParsingStatus(parser_.get(), &state);
    if (state.parsing == XML_FINISHED) return false;
    if (state.parsing == XML_SUSPENDED) {
      status = XML_ResumeParser(parser_.get());
    } else {
      const auto size = static_cast<int>(file_.read(buffer));
      status = XML_Parse(parser_.get(), buffer, size, static_cast<int>(size == 0));
    }
    if (failure_) std::rethrow_exception(failure_);
    if (status == XML_STATUS_ERROR)
      throw Error("damaged_workbook", {{"detail", XML_ErrorString(XML_GetErrorCode(parser_.get()))}});
  }
  return true;
}

}  // namespace cerca::files
