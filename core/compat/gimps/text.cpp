#include "core/compat/gimps/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "core/base/errors.h"
#include "core/base/text.h"
#include "core/io/input/text/cells.h"
#include "core/system/file.h"

namespace mersenne::gimps {

std::string read_bytes_if_present(const std::filesystem::path& path) {
  std::error_code error;
  if (!std::filesystem::exists(path, error) && !error) return {};
  return read_file(path);
}

DecodedFile read_text_if_present(const std::filesystem::path& path) {
  const std::string bytes = read_bytes_if_present(path);
  // By its first character or two: PowerShell's `>>` appends UTF-16 to ASCII, whose lines must still run.
  const TextEncoding encoding = encoding_of(bytes.substr(0, 4));
  std::string text = to_utf8(bytes, encoding);
  if (from_utf8(text, encoding) != bytes) {
    throw UsageError(
        fmt::format("{}: its {} text is cut short, damaged or mixed with another encoding; save it as UTF-8",
                    path.string(), encoding.name));
  }
  return {std::move(text), encoding};
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.starts_with(kUtf8Bom) ? text.substr(kUtf8Bom.size()) : text;
}

namespace {

size_t line_end_in(std::string_view text) {
  return std::ranges::find_if(text, [](char byte) { return byte == '\r' || byte == '\n'; }) - text.begin();
}

}  // namespace

std::string_view take_line(std::string_view& text) {
  const size_t end = line_end_in(text);
  const std::string_view line = text.substr(0, end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
  text.remove_prefix(line.size());
  return line;
}

std::string_view bare_line(std::string_view line) { return trimmed(line.substr(0, line_end_in(line))); }

bool equals_in_any_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(
      a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

}  // namespace mersenne::gimps
