// Runs mersenne-scan, or any other program, as a user would. Only a Linux build can start programs.
#pragma once

#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/files.h"

namespace mersenne {

using Words = std::vector<std::string>;

struct RunOptions {
  std::string input;
  bool keep_input_open = false;  // standard input is a pipe: see Process::send()
  Words environment;             // "NAME=value"
};

struct RunResult {
  int status = 0;       // 128 + the signal, if one ended it
  bool killed = false;  // by a signal that it did not handle
  std::string out;
  std::string err;
};
std::ostream& operator<<(std::ostream& stream, const RunResult& result);

// A running program. It is killed if it still runs when this goes.
class Process {
 public:
  // command[0] is a path, or is looked for in PATH.
  Process(const TemporaryFolder& folder, const Words& command, const RunOptions& options = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  int id() const { return id_; }
  bool running();
  void signal(int number);
  void send(std::string_view input) const;
  void close_input();
  // What it has written so far.
  std::string out() const { return streams_.read("out"); }
  std::string err() const { return streams_.read("err"); }
  // Standard input stays as it is.
  RunResult wait();

 private:
  TemporaryFolder streams_;
  int id_ = 0;
  int input_ = -1;
  std::optional<int> wait_status_;
};

// ../mersenne-scan from the test program, unless MERSENNE_TEST_PROGRAM names another.
std::filesystem::path program_path();
// The program's path, then the arguments: Process process(folder, program_with({"scan", "-"}));
Words program_with(const Words& arguments);

RunResult run_program(const TemporaryFolder& folder, const Words& arguments, const RunOptions& options = {});
// In a folder of its own.
RunResult run_program(const Words& arguments, const RunOptions& options = {});
// Under bash with pipefail, and with mersenne-scan on the PATH.
RunResult run_shell(const TemporaryFolder& folder, const std::string& script);

// Polls. It is false only after two minutes, so a loaded machine fails no test.
bool eventually(const std::function<bool()>& condition);

// In lower-case hex.
std::string sha256_of(std::string_view bytes);
// The digest of "exponent,factor\n" over the factored rows of scan's CSV.
std::string factored_digest(std::string_view csv);

}  // namespace mersenne
