#include "gpu/devices/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "core/base/text.h"

namespace mersenne::gpu {
namespace {

std::string_view backend_name_of(const DeviceInfo& info) {
  return std::string_view(info.name).substr(0, info.name.find(':'));
}

// One driver never lists a card twice, though its partitions share a place on the bus. Between drivers, a
// card whose place is unknown counts as any other of its vendor: better idle than used twice.
bool may_be_same_card(const DeviceInfo& a, const DeviceInfo& b) {
  if (a.name == b.name) return true;
  if (a.vendor != b.vendor || (backend_name_of(a) == backend_name_of(b) && a.driver == b.driver))
    return false;
  return a.identity.empty() || b.identity.empty() || a.identity == b.identity;
}

void add_new_gpus(DeviceList& gpus, const DeviceList& candidates) {
  for (const auto& candidate : candidates) {
    const auto is_same = [&](const auto& gpu) { return may_be_same_card(gpu->info(), candidate->info()); };
    if (candidate->info().kind != DeviceKind::Cpu && std::ranges::none_of(gpus, is_same))
      gpus.push_back(candidate);
  }
}

std::string list_devices(std::span<const Backend> known) {
  std::string list = "cpu";
  for (const Backend& backend : known) {
    for (const auto& device : backend.discover().devices) {
      list += fmt::format(", {} ({})", device->info().name, device->info().model);
    }
  }
  return list;
}

std::string normalised(std::string_view word) {
  std::string text(word.substr(std::min(word.find_first_not_of(' '), word.size())));
  text.erase(text.find_last_not_of(' ') + 1);
  return lower_case(text);
}

std::optional<size_t> parse_index(std::string_view digits) {
  size_t index = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), index);
  if (error != std::errc{} || end != digits.data() + digits.size()) return std::nullopt;
  return index;
}

}  // namespace

DeviceRequest::DeviceRequest(std::string_view list, std::span<const Backend> known) : known_(known) {
  for (const auto& word : split_at(',', list)) add(word);
}

void DeviceRequest::add(std::string_view word) {
  const std::string name = normalised(word);
  if (name == "auto" || name == "all" || name == "cpu") {
    every_gpu_ |= name != "cpu";
    cpu_ |= name != "auto";
    return;
  }
  std::string choices = "auto, all, cpu";
  for (const Backend& backend : known_) {
    if (name == backend.name) return named_.push_back({&backend, std::nullopt});
    if (name.starts_with(backend.name + ':')) {
      if (const auto index = parse_index(std::string_view(name).substr(backend.name.size() + 1))) {
        return named_.push_back({&backend, index});
      }
    }
    choices += fmt::format(", {}[:N]", backend.name);
  }
  throw UsageError(fmt::format("--device: '{}' names no device; the choices are {}", word, choices));
}

// A back end's name alone means its GPUs or, if it has none, whatever it has.
DeviceList DeviceRequest::devices_named(const Named& named) const {
  const Discovery& found = named.backend->discover();
  const std::string name = named.backend->name + (named.index ? fmt::format(":{}", *named.index) : "");
  DeviceList devices;
  if (!named.index) add_new_gpus(devices, found.devices);
  for (const auto& device : found.devices) {
    if (devices.empty() && (!named.index || device->info().name == name)) devices.push_back(device);
  }
  if (!devices.empty()) return devices;
  const std::string why = found.why_missing.empty() ? "" : fmt::format(" ({})", found.why_missing);
  throw UsageError(
      fmt::format("--device {}: no such device{}; the devices are {}", name, why, list_devices(known_)));
}

// Starting a driver takes up to a second, so stop once no vendor is left whose cards a later one might add.
void DeviceRequest::add_every_gpu(DeviceList& gpus, const std::vector<u32>& vendors_present) const {
  std::vector<u32> vendors_served;
  bool card_left_out = false;
  for (const Backend& backend : known_) {
    const Discovery& found = backend.discover();
    add_new_gpus(gpus, found.devices);
    for (const auto& device : found.devices) vendors_served.push_back(device->info().vendor);
    card_left_out |= !found.devices.empty() && !found.why_missing.empty();
    const auto is_served = [&](u32 vendor) { return std::ranges::count(vendors_served, vendor) != 0; };
    if (!vendors_served.empty() && !card_left_out && std::ranges::all_of(vendors_present, is_served)) return;
  }
}

DeviceSelection DeviceRequest::resolve(const Log& log, const std::vector<u32>& vendors_present) const {
  DeviceSelection selection{.cpu = cpu_};
  for (const Named& named : named_) {
    for (const auto& device : devices_named(named)) {
      if (std::ranges::count(selection.gpus, device) == 0) selection.gpus.push_back(device);
    }
  }
  if (every_gpu_) add_every_gpu(selection.gpus, vendors_present);
  if (selection.gpus.empty() && !selection.cpu) {
    log.inform("no GPU found, so using the CPU; `mersenne-scan devices` says why");
    selection.cpu = true;
  }
  return selection;
}

}  // namespace mersenne::gpu
