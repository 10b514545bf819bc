#include "core/io/input/results/omissions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <utility>

#include "core/base/counts.h"

namespace mersenne {

std::string describe(const Omissions& omissions) {
  // A noun and what follows it, in the order of Omission.
  constexpr std::pair<std::string_view, std::string_view> kWords[] = {{"line", " with no result"},
                                                                      {"unknown line", ""},
                                                                      {"result", " on other numbers"},
                                                                      {"result", " of ECM"},
                                                                      {"result", " of P+1"},
                                                                      {"result", " of other work"},
                                                                      {"certificate", ""},
                                                                      {"verdict", " on a cofactor"},
                                                                      {"unfinished search range", ""},
                                                                      {"depth", " beside a factor"},
                                                                      {"planned P-1 run", ""},
                                                                      {"doubtful verdict", ""},
                                                                      {"row", " with a composite exponent"},
                                                                      {"row", " with nothing to keep"}};
  static_assert(std::size(kWords) == std::tuple_size_v<decltype(omissions.counts)>);

  std::vector<std::string> parts;
  for (size_t i = 0; i < omissions.counts.size(); ++i) {
    if (omissions.counts[i] > 0)
      parts.push_back(counted(omissions.counts[i], kWords[i].first).append(kWords[i].second));
  }
  std::string text = parts.empty() ? "" : fmt::format("; passed over {}", fmt::join(parts, ", "));

  constexpr size_t kMostNames = 20;
  const std::span names = omissions.unused_columns;
  if (names.empty()) return text;
  return text + fmt::format("; unused {}: {}{}", names.size() == 1 ? "column" : "columns",
                            fmt::join(names.first(std::min(names.size(), kMostNames)), ", "),
                            names.size() > kMostNames ? " and more" : "");
}

}  // namespace mersenne
