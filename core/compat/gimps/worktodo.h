// The text of worktodo.txt, and the changes that finished work makes to it. Every other byte stays.
#pragma once

#include <functional>
#include <map>

#include "core/compat/gimps/assignment.h"

namespace mersenne::gimps {

// From an assignment's key to its new lower bit level, or to nothing if its line goes. Applying these twice
// does no more than applying them once.
using QueueEdits = std::map<std::string, std::optional<unsigned>>;

// What is left of the assignment, if anything.
std::optional<Assignment> after_edits(Assignment assignment, const QueueEdits& edits);

std::string with_edits(std::string_view worktodo, const QueueEdits& edits);

// Whether the last lines are those of worktodo.add, as after a kill between adding that file and deleting it.
bool ends_with_lines(std::string_view worktodo, std::string_view added);
std::string with_lines_added(std::string_view worktodo, std::string_view added);

// Called with the number and the text of each line that cannot be run, and the reason.
using LineProblemHandler = std::function<void(u64, std::string_view, const std::string&)>;
std::vector<Assignment> assignments_in(std::string_view worktodo, const LineProblemHandler& on_problem);

}  // namespace mersenne::gimps
