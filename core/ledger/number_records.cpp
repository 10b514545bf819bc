#include "core/ledger/number_records.h"

namespace mersenne {
namespace {

void append_number(std::string& bytes, const mpz_class& number) {
  const size_t start = bytes.size();
  bytes.resize(start + (mpz_sizeinbase(number.get_mpz_t(), 2) + 6) / 7);
  mpz_export(&bytes[start], nullptr, -1, 1, 0, 1, number.get_mpz_t());
  for (size_t i = start; i + 1 < bytes.size(); ++i) bytes[i] = static_cast<char>(bytes[i] | 0x80);
}

}  // namespace

void add_record(LedgerEntry& entry, RecordKind kind, const RecordNumbers& numbers) {
  std::string body;
  for (const mpz_class& number : numbers) append_number(body, number);
  std::string record(1, static_cast<char>(kind));
  append_number(record, to_mpz(body.size()));
  entry.add_other_record(record + body);
}

std::vector<RecordNumbers> records_of(const LedgerEntry& entry, RecordKind kind, size_t least) {
  std::vector<RecordNumbers> records;
  for (const std::string& record : entry.other_records) {
    if (record.front() != static_cast<char>(kind)) continue;
    RecordNumbers numbers;
    for (size_t start = 1, end = 1; end < record.size(); ++end) {
      if ((record[end] & 0x80) != 0) continue;
      mpz_import(numbers.emplace_back().get_mpz_t(), end + 1 - start, -1, 1, 0, 1, &record[start]);
      start = end + 1;
    }
    if (numbers.size() > least) records.emplace_back(numbers.begin() + 1, numbers.end());  // without the size
  }
  return records;
}

}  // namespace mersenne
