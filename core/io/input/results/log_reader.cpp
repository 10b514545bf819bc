#include "core/io/input/results/log_reader.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "core/io/input/results/primenet_report.h"
#include "core/io/input/text/cells.h"

namespace mersenne {
namespace {

using PatternFields = decltype(LogLine::fields);

const LogDialect* const kLogDialects[] = {&kPrime95Log, &kMfaktcLog, &kCudaLucasLog, &kMlucasLog};

// Text copied from a web page has no-break spaces, and text from a terminal has colours.
std::string with_plain_blanks(std::string_view line) {
  std::string plain;
  plain.reserve(line.size());
  while (!line.empty()) {
    if (line.starts_with("\x1B[")) {
      line.remove_prefix(std::min(line.find_first_not_of("0123456789;", 2), line.size() - 1) + 1);
      continue;
    }
    const size_t blank = leading_blank(line);
    if (blank == 0 || !plain.ends_with(' ')) plain += blank == 0 ? line.front() : ' ';
    line.remove_prefix(std::max<size_t>(blank, 1));
  }
  return plain;
}

// Without the time and the user that may come first.
std::string_view sentence_of(std::string_view line) {
  line = trimmed(line);
  if (line.starts_with('"')) line.remove_prefix(1);  // a spreadsheet quotes a line that has a comma
  // An array of JSON is no time.
  if (line.starts_with('[') && line.find(']') < line.find_first_of("{\""))
    line = trimmed(line.substr(line.find(']') + 1));
  if (const size_t comma = line.find(", "); line.starts_with("UID:") && comma != std::string_view::npos)
    line.remove_prefix(comma + 2);
  return line;
}

bool fits_any(std::string_view text, std::span<const std::string_view> patterns) {
  PatternFields fields;
  return std::ranges::any_of(patterns,
                             [&](std::string_view pattern) { return fits_pattern(text, pattern, fields); });
}

struct FoundForm {
  const LineForm* form = nullptr;
  PatternFields fields;
};

FoundForm find_form(std::string_view text, std::span<const LineForm> LogDialect::*forms) {
  PatternFields fields;
  for (const LogDialect* dialect : kLogDialects) {
    for (const LineForm& form : dialect->*forms) {
      if (fits_pattern(text, form.pattern, fields)) return {&form, fields};
    }
  }
  return {};
}

bool is_chatter(std::string_view text) {
  return std::ranges::any_of(kLogDialects,
                             [&](const LogDialect* dialect) { return fits_any(text, dialect->chatter); });
}

// Such as F12, 3*2^100+1 or, for a Wagstaff number, W127.
bool is_on_other_number(std::string_view text) {
  constexpr std::string_view kPatterns[] = {
      "F# ", "F#/", "P# ", "W# ", "MM#", "*factor for W#", "*factors for W#"};
  const std::string_view subject = text.substr(0, text.find(' '));
  return subject.size() < text.size() &&
         (subject.find('^') != std::string_view::npos || fits_any(text, kPatterns));
}

bool names_mersenne_number(std::string_view text) {
  constexpr std::string_view kPatterns[] = {"M#", "M(", "*for M#"};
  return fits_any(text, kPatterns);
}

// A power cut, or joining two files, can lose a line end. Reading the first line alone would drop the factor.
bool runs_into_a_factor(std::string_view text) {
  const size_t words = text.rfind(" has a factor:");
  if (words == std::string_view::npos) return false;
  const size_t subject = text.rfind('M', words);
  return subject != std::string_view::npos && subject > 1;  // MM127 is one number
}

}  // namespace

LogSign log_sign_of(std::string_view line) {
  const std::string plain = with_plain_blanks(line);
  const std::string_view text = sentence_of(plain);
  if (find_form(text, &LogDialect::results).form != nullptr) return LogSign::Sure;
  const bool is_known = find_form(text, &LogDialect::other_lines).form != nullptr || is_chatter(text) ||
                        is_on_other_number(text) || is_report_line(line);
  return is_known ? LogSign::Weak : LogSign::None;
}

LogReader::Found LogReader::read() {
  refuse_lost_factor();
  while (const std::optional<std::string_view> line = lines_.next()) {
    if (trimmed(*line).starts_with('{')) {
      is_past_title_ = true;
      lines_.put_back_one({std::string(*line), lines_.number()});
      return Found::Json;
    }
    const std::string plain = with_plain_blanks(*line);
    const std::string_view text = sentence_of(plain);
    if (is_filler(text) || is_comment(text)) continue;
    out_.begin_row(lines_.number(), 0);
    read_words(*line, text);
    return Found::Line;
  }
  memory_.lost_factors = std::exchange(memory_.factors, {});
  refuse_lost_factor();
  return Found::End;
}

void LogReader::read_words(std::string_view line, std::string_view text) {
  const bool was_past_title = std::exchange(is_past_title_, true);
  if (runs_into_a_factor(text))
    out_.refuse("other text comes before its factor; give the factor a line of its own");
  if (const FoundForm result = find_form(text, &LogDialect::results); result.form != nullptr) {
    out_.set_exponent(result.fields[0]);
    result.form->read({text, result.fields, out_, &memory_});
  } else if (const FoundForm other = find_form(text, &LogDialect::other_lines); other.form != nullptr) {
    other.form->read({text, other.fields, out_, &memory_});
  } else if (read_report_line(line, out_)) {
    return;
  } else if (is_chatter(text)) {
    out_.pass_over(Omission::Chatter, text);
  } else if (is_on_other_number(text)) {
    out_.pass_over(Omission::OtherNumber);
  } else {
    is_past_title_ = was_past_title;
    pass_over_unknown(text);
  }
}

// Unless it may be a damaged result.
void LogReader::pass_over_unknown(std::string_view text) {
  constexpr std::string_view kWordsOfResults[] = {"*factor", "*prime", "*\"", "UID:"};
  constexpr u64 kMostNamedLines = 20;
  if (std::isalpha(static_cast<u8>(text.front())) == 0 || names_mersenne_number(text) ||
      (is_past_title_ && fits_any(text, kWordsOfResults)))
    out_.refuse(quoted_excerpt(text) + " is no result on a Mersenne number");
  out_.pass_over(Omission::UnknownLine);
  if (out_.omissions()[Omission::UnknownLine] <= kMostNamedLines)
    out_.notice(quoted_excerpt(text) + " is no line of a known program, and is passed over");
}

void LogReader::refuse_lost_factor() {
  if (memory_.lost_factors.empty()) return;
  const HeldLine factor = std::move(memory_.lost_factors.front());
  memory_.lost_factors.pop_front();
  lines_.refuse(factor.number, "the run that found " + quoted_excerpt(factor.text) +
                                   " did not finish, so the file does not name its exponent");
}

}  // namespace mersenne
