// Completion for bash: a table of each command's options, and one function that reads it. It needs no helper
// of the bash-completion package, and never runs the program, so no driver starts at a press of Tab.
#include <fmt/format.h>

#include "apps/command.h"
#include "apps/manual/manual.h"
#include "gpu/devices/registry.h"

namespace mersenne {
namespace {

constexpr std::string_view kCompleter = R"script(
_mersenne_scan() {
  local command=${COMP_WORDS[1]} word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]}
  local commands='' flags='' takes='' operands='' earlier=''
  # Bash cuts --flag=value into three words.
  if [[ $word == = ]]; then
    word=''
  elif [[ $flag == = ]]; then
    flag=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  _mersenne_scan_table

  if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
    takes=$commands
  elif [[ -z $takes && $word == -* ]]; then
    takes=$flags
  elif [[ -z $takes ]]; then
    takes=${operands:-$flags}
  fi

  COMPREPLY=()
  case $takes in
    TEXT) ;;
    FILE | DIR)
      local action=file
      [[ $takes == FILE ]] || action=directory
      compopt -o filenames 2>/dev/null
      mapfile -t COMPREPLY < <(compgen -A "$action" -- "$word")
      ;;
    *)
      [[ $word != *,* ]] || earlier=${word%,*},
      mapfile -t COMPREPLY < <(compgen -P "$earlier" -W "$takes" -- "${word##*,}")
      ;;
  esac
}

complete -F _mersenne_scan mersenne-scan
)script";

// FILE, DIR, or nothing.
std::string path_kind_in(std::string_view placeholder) {
  const auto has = [&](std::string_view word) { return placeholder.find(word) != std::string_view::npos; };
  return has("FILE") || has("LEDGER") ? "FILE" : has("DIR") ? "DIR" : "";
}

// The words that can follow an option, or the kind of thing that can.
std::string values_after(const Option& option) {
  std::string words;
  if (option.name == "device") {
    words = "auto all cpu";
    for (const gpu::Backend& backend : gpu::backends()) words += ' ' + backend.name;
  }
  for (const std::string& choice : choices_of(option)) words += (words.empty() ? "" : " ") + choice;
  if (words.empty()) words = path_kind_in(option.value);
  return words.empty() ? "TEXT" : words;
}

std::string table_entry(const Command& command) {
  std::string flags;
  std::string values;
  for (const OptionGroup& group : command.options) {
    for (const Option& option : group.options) {
      flags += " --" + option.name;
      if (!option.value.empty())
        values += fmt::format("        --{}) takes='{}' ;;\n", option.name, values_after(option));
    }
  }
  return fmt::format(
      "    {})\n      flags='{}'\n      operands='{}'\n      case $flag in\n{}      esac\n      ;;\n",
      command.name, flags.substr(1), path_kind_in(command.operands.usage), values);
}

}  // namespace

std::string bash_completion() {
  std::string names;
  std::string entries;
  for (const Command& command : all_commands()) {
    names += command.name + ' ';
    entries += table_entry(command);
  }
  return fmt::format(
      "# Completion for mersenne-scan, written by its build.\n# shellcheck shell=bash\n\n"
      "_mersenne_scan_table() {{\n  commands='{}help --help --version'\n  case $command in\n{}  esac\n}}\n{}",
      names, entries, kCompleter);
}

}  // namespace mersenne
