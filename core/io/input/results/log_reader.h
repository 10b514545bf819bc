// Results in words, such as: UID: ada/rig, no factor for M138000061 from 2^70 to 2^71 [mfaktc 0.23]
// Programs share a results.txt, and many write JSON into it too. So each line is tried in every dialect.
#pragma once

#include "core/io/input/results/line_form.h"
#include "core/io/input/tables/row_reader.h"

namespace mersenne {

LogSign log_sign_of(std::string_view line);

class LogReader {
 public:
  LogReader(LineReader& lines, ClaimWriter& out) : lines_(lines), out_(out) {}

  // A line of words goes to `out`, and one of JSON is left unread. Throws MalformedRow.
  enum class Found { Line, Json, End };
  Found read();

 private:
  void read_words(std::string_view line, std::string_view text);
  void pass_over_unknown(std::string_view text);
  void refuse_lost_factor();

  LineReader& lines_;
  ClaimWriter& out_;
  LogMemory memory_;
  bool is_past_title_ = false;
};

}  // namespace mersenne
