#include "core/compat/gimps/outbox.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "core/base/errors.h"
#include "core/compat/gimps/text.h"
#include "core/system/durable_file.h"

namespace mersenne::gimps {
namespace {

using OutboxJson = nlohmann::ordered_json;

constexpr int kOutboxVersion = 1;

u64 size_or_zero(const std::filesystem::path& path) {
  std::error_code error;
  const u64 size = std::filesystem::file_size(path, error);
  return error ? 0 : size;
}

std::string text_from(const std::filesystem::path& path, u64 offset) {
  if (offset >= size_or_zero(path)) return {};
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset));
  return {std::istreambuf_iterator<char>(file), {}};
}

// What to append so that the file holds each result once, given what was written since the delivery began.
std::string missing_text(const std::vector<std::string>& results, std::string_view written,
                         bool at_line_start) {
  auto result = results.begin();
  for (; result != results.end(); ++result) {
    const size_t place = written.find(*result + '\n');
    if (place == std::string_view::npos) break;
    written.remove_prefix(place + result->size() + 1);
  }
  std::string text;
  for (; result != results.end(); ++result) text += *result + '\n';
  if (at_line_start || text.empty()) return text;
  const std::string_view torn_line = written.substr(written.rfind('\n') + 1);
  return !torn_line.empty() && text.starts_with(torn_line) ? text.substr(torn_line.size()) : '\n' + text;
}

// An outbox from an earlier release may name residue type 5 for a PRP line with no factors, where it is
// type 1.
std::string current_key(std::string key) {
  if ((key.starts_with("PRP,") || key.starts_with("P-1,PRP,")) && key.ends_with(",0,0,5")) key.back() = '1';
  return key;
}

}  // namespace

Outbox::Outbox(std::filesystem::path path) : path_(std::move(path)) {
  const std::string text = read_bytes_if_present(path_);
  if (text.empty()) return;
  try {
    const OutboxJson saved = OutboxJson::parse(text);
    if (saved.at("version") != kOutboxVersion) {
      throw UsageError(path_.string() + " holds results of a newer mersenne-scan: run that one here");
    }
    saved.at("results").get_to(results_);
    if (saved.contains("delivery-start")) delivery_start_ = saved["delivery-start"].get<u64>();
    for (const OutboxJson& edit : saved.at("edits")) {
      edits_[current_key(edit.at("line").get<std::string>())] =
          edit.contains("lo") ? std::optional(edit["lo"].get<unsigned>()) : std::nullopt;
    }
  } catch (const OutboxJson::exception&) {
    throw UsageError(path_.string() + " is damaged: delete it, and the lines still queued run again");
  }
}

void Outbox::add(std::string result) {
  results_.push_back(std::move(result));
  saved_ = false;
}

void Outbox::add(std::string result, const std::string& key, std::optional<unsigned> new_low_bits) {
  add(std::move(result));
  edit(key, new_low_bits);
}

void Outbox::edit(const std::string& key, std::optional<unsigned> new_low_bits) {
  edits_[key] = new_low_bits;
  saved_ = false;
}

void Outbox::save() {
  if (saved_) return;
  if (empty()) {
    remove_file(path_);
    sync_folder_of(path_);
  } else {
    OutboxJson saved{{"version", kOutboxVersion}, {"results", results_}, {"edits", OutboxJson::array()}};
    if (delivery_start_) saved["delivery-start"] = *delivery_start_;
    for (const auto& [key, low_bits] : edits_) {
      OutboxJson& edit = saved["edits"].emplace_back(OutboxJson{{"line", key}});
      if (low_bits) edit["lo"] = *low_bits;
    }
    AtomicFile file(path_);
    file.write(saved.dump() + '\n');
    file.commit(AtomicFile::IfHeld::KeepDraft);
  }
  saved_ = true;
}

void Outbox::deliver_results(const std::filesystem::path& results_file) {
  const u64 size = size_or_zero(results_file);
  // A file that has shrunk is another file.
  delivery_start_ = delivery_start_ > size ? 0 : delivery_start_.value_or(size);
  saved_ = false;
  save();
  const bool at_line_start = size == 0 || text_from(results_file, size - 1) == "\n";
  append_durably(results_file,
                 missing_text(results_, text_from(results_file, *delivery_start_), at_line_start));
  results_.clear();
  delivery_start_.reset();
  saved_ = false;
  save();
}

void Outbox::forget_edits() {
  saved_ = saved_ && edits_.empty();
  edits_.clear();
  save();
}

}  // namespace mersenne::gimps
