#include "tests/support/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>

namespace mersenne {
namespace {

std::vector<char*> pointers_to(Words& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

// A test runner may ignore or block signals, and a child would inherit that.
void reset_signals(posix_spawnattr_t& attributes) {
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
}

}  // namespace

Process::Process(const TemporaryFolder& folder, const Words& command, const RunOptions& options) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int ends[2] = {-1, -1};
  if (options.keep_input_open) {
    if (pipe2(ends, O_CLOEXEC) != 0) throw std::runtime_error("cannot make a pipe");
    input_ = ends[1];
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  } else {
    const auto input = streams_.write("in", options.input);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input.c_str(), O_RDONLY, 0);
  }
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, streams_.write("out", "").c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, streams_.write("err", "").c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addchdir_np(&actions, folder.path().c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  reset_signals(attributes);

  // env(1) turns into the command, so the process id stays.
  Words words = {"env"};
  words.insert(words.end(), options.environment.begin(), options.environment.end());
  words.insert(words.end(), command.begin(), command.end());
  const int error = posix_spawnp(&id_, "env", &actions, &attributes, pointers_to(words).data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (options.keep_input_open) close(ends[0]);
  if (error != 0) throw std::runtime_error("cannot start " + command.front());
  if (options.keep_input_open) send(options.input);
}

Process::~Process() {
  close_input();
  if (running()) {
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }
}

bool Process::running() {
  int status = 0;
  if (!wait_status_ && waitpid(id_, &status, WNOHANG) == id_) wait_status_ = status;
  return !wait_status_;
}

void Process::signal(int number) {
  if (running()) kill(id_, number);
}

void Process::send(std::string_view input) const {
  std::signal(SIGPIPE, SIG_IGN);
  while (!input.empty()) {
    const ssize_t written = write(input_, input.data(), input.size());
    if (written < 0) throw std::runtime_error("the program no longer reads its input");
    input.remove_prefix(static_cast<size_t>(written));
  }
}

void Process::close_input() {
  if (input_ >= 0) close(input_);
  input_ = -1;
}

RunResult Process::wait() {
  for (int status = 0; !wait_status_;) {
    if (waitpid(id_, &status, 0) == id_) {
      wait_status_ = status;
    } else if (errno != EINTR) {
      throw std::runtime_error("cannot wait for the program");
    }
  }
  const bool killed = WIFSIGNALED(*wait_status_);
  return {killed ? 128 + WTERMSIG(*wait_status_) : WEXITSTATUS(*wait_status_), killed, out(), err()};
}

std::filesystem::path program_path() {
  if (const char* other = std::getenv("MERSENNE_TEST_PROGRAM")) return other;
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "mersenne-scan";
}

Words program_with(const Words& arguments) {
  Words command = {program_path()};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

RunResult run_program(const TemporaryFolder& folder, const Words& arguments, const RunOptions& options) {
  return Process(folder, program_with(arguments), options).wait();
}

RunResult run_program(const Words& arguments, const RunOptions& options) {
  return run_program(TemporaryFolder(), arguments, options);
}

RunResult run_shell(const TemporaryFolder& folder, const std::string& script) {
  const char* path = std::getenv("PATH");
  const std::string longer = "PATH=" + program_path().parent_path().string() + ":" + (path ? path : "");
  return Process(folder, {"bash", "-o", "pipefail", "-c", script}, {.environment = {longer}}).wait();
}

std::string sha256_of(std::string_view bytes) {
  const RunResult result = Process(TemporaryFolder(), {"sha256sum"}, {.input = std::string(bytes)}).wait();
  if (result.status != 0) throw std::runtime_error("sha256sum failed: " + result.err);
  return result.out.substr(0, result.out.find(' '));
}

}  // namespace mersenne
