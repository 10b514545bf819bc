#include "core/compat/gimps/worktodo.h"

#include "core/compat/gimps/text.h"

namespace mersenne::gimps {

std::optional<Assignment> after_edits(Assignment assignment, const QueueEdits& edits) {
  if (assignment.is_test() && edits.contains(assignment.pm1_key())) {
    assignment.bounds.reset();
    assignment.tests_saved = 0;
  }
  while (true) {
    const auto edit = edits.find(assignment.key());
    if (edit == edits.end()) return assignment;
    if (!edit->second) return std::nullopt;
    if (*edit->second <= assignment.low_bits) return assignment;  // only in an outbox changed by hand
    assignment.low_bits = *edit->second;
  }
}

std::string with_edits(std::string_view worktodo, const QueueEdits& edits) {
  if (edits.empty()) return std::string(worktodo);
  std::string_view rest = without_byte_order_mark(worktodo);
  std::string edited(worktodo.substr(0, worktodo.size() - rest.size()));
  while (!rest.empty()) {
    const std::string_view line = take_line(rest);
    const ParsedLine parsed = parse_work_line(line);
    const auto left = parsed.assignment ? after_edits(*parsed.assignment, edits) : std::nullopt;
    if (parsed.assignment && !left) continue;
    const size_t start = edited.size();
    edited += line;
    const auto replace = [&](std::string_view part, std::string_view text) {
      if (!part.empty()) edited.replace(start + (part.data() - line.data()), part.size(), text);
    };
    if (left && left->low_bits != parsed.assignment->low_bits)
      replace(parsed.low_bits, std::to_string(left->low_bits));
    if (left && left->wants_pm1() != parsed.assignment->wants_pm1()) {
      replace(parsed.pm1_field, parsed.pm1_done);
      replace(parsed.pm1_prefix, "");
    }
  }
  return edited;
}

namespace {

// With the line end that the queue uses, so that whoever appends next starts on a line of their own.
std::string terminated(std::string_view text, std::string_view worktodo) {
  if (without_byte_order_mark(text).empty() || text.ends_with('\n')) return std::string(text);
  return std::string(text) + (worktodo.find("\r\n") == std::string_view::npos ? "\n" : "\r\n");
}

}  // namespace

bool ends_with_lines(std::string_view worktodo, std::string_view added) {
  const std::string lines = terminated(without_byte_order_mark(added), worktodo);
  return without_byte_order_mark(worktodo) == lines || worktodo.ends_with("\n" + lines);
}

std::string with_lines_added(std::string_view worktodo, std::string_view added) {
  added = without_byte_order_mark(added);
  if (added.empty()) return std::string(worktodo);
  return terminated(worktodo, worktodo) + terminated(added, worktodo);
}

std::vector<Assignment> assignments_in(std::string_view worktodo, const LineProblemHandler& on_problem) {
  std::vector<Assignment> assignments;
  for (u64 number = 1; !worktodo.empty(); ++number) {
    const std::string_view line = take_line(worktodo);
    ParsedLine parsed = parse_work_line(line);
    if (parsed.assignment) assignments.push_back(std::move(*parsed.assignment));
    if (!parsed.problem.empty()) on_problem(number, bare_line(line), parsed.problem);
  }
  return assignments;
}

}  // namespace mersenne::gimps
