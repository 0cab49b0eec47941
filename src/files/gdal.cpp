#include "files/gdal.h"

#include <cpl_error.h>
#include <cpl_vsi.h>

namespace cerca::files {

MemoryFile::MemoryFile(std::string_view bytes, const char* name) : path_(VSIMemGenerateHiddenFilename(name)) {
  CPLPushErrorHandler(CPLQuietErrorHandler);
  CPLErrorReset();
  if (bytes.empty()) return;
  VSIFCloseL(VSIFileFromMemBuffer(path(), reinterpret_cast<GByte*>(const_cast<char*>(bytes.data())),
                                  bytes.size(), FALSE));
}

MemoryFile::~MemoryFile() {
  VSIUnlink(path());
  CPLPopErrorHandler();
}

std::string_view MemoryFile::bytes() const {
  vsi_l_offset size = 0;
  const GByte* data = VSIGetMemFileBuffer(path(), &size, FALSE);
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace cerca::files
