// The CPU time that control groups allow this process, as `docker --cpus` and systemd's CPUQuota set it.
#pragma once

#include <filesystem>
#include <optional>

namespace mersenne {

// In cores, rounded up: the tightest quota of the process's group and of those above it, in cgroup v1 or v2.
// Nothing if there is none. `root` is where /proc and the mounts are looked for.
std::optional<unsigned> cpu_quota_in_cores(const std::filesystem::path& root = "/");

}  // namespace mersenne
