#include "core/io/output/row_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace mersenne {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{256} << 10;
// An exponent of 19 digits, three numbers of 78, and JSONL's keys.
constexpr std::size_t kLongestRow = 384;

// Appends to memory that has room.
struct Cursor {
  char* at;

  Cursor& operator<<(std::string_view text) {
    at = std::copy(text.begin(), text.end(), at);
    return *this;
  }
  Cursor& operator<<(u64 number) {
    at = std::to_chars(at, at + 20, number).ptr;
    return *this;
  }
  Cursor& operator<<(const UInt256& number) {
    return number.fits_u64() ? *this << number.low64() : *this << std::string_view(number.to_string());
  }
};

void put_csv(Cursor& out, const Row& row) {
  out << row.exponent << "," << name_of(row.status) << ",";
  if (row.status == Status::Factored) out << row.factor();
  if (row.has_range()) {
    out << "," << row.range.first << "," << row.range.last << "\n";
  } else {
    out << ",,\n";
  }
}

// Factors and k are strings, as most JSON readers would round them.
void put_json(Cursor& out, const Row& row) {
  out << R"({"exponent":)" << row.exponent << R"(,"status":")" << name_of(row.status) << R"(","factor":)";
  if (row.status == Status::Factored) {
    out << "\"" << row.factor() << "\"";
  } else {
    out << "null";
  }
  if (row.has_range()) {
    out << R"(,"k_from":")" << row.range.first << R"(","k_to":")" << row.range.last << "\"}\n";
  } else {
    out << R"(,"k_from":null,"k_to":null})"
        << "\n";
  }
}

// searchedMersenne, detailedCheck, passedAllTests
std::string_view legacy_flags(Status status) {
  if (status == Status::NoFactor || status == Status::ProbablePrime) return ",True,False,True\n";
  if (status == Status::Prime) return ",True,True,True\n";
  if (status == Status::CompositeExponent) return ",False,False,False\n";
  return ",True,True,False\n";
}

void put_legacy(Cursor& out, const Row& row, bool with_divisor) {
  if (row.status == Status::Skipped) return;
  out << row.exponent;
  if (with_divisor) out << "," << (row.status == Status::Factored ? row.factor() : UInt256{});
  out << legacy_flags(row.status);
}

}  // namespace

std::string_view header_of(ResultLayout layout) {
  switch (layout) {
    case ResultLayout::Csv:
      return "exponent,status,factor,k_from,k_to\n";
    case ResultLayout::Legacy:
      return "p,divisor,searchedMersenne,detailedCheck,passedAllTests\n";
    case ResultLayout::LegacyWithoutDivisor:
      return "p,searchedMersenne,detailedCheck,passedAllTests\n";
    case ResultLayout::JsonLines:
      break;
  }
  return "";
}

RowWriter::RowWriter(ResultLayout layout, TextSink sink, Header header)
    : layout_(layout),
      sink_(std::move(sink)),
      header_due_(header == Header::Write),
      block_(kBlockBytes + kLongestRow) {}

void RowWriter::write_long_factor(u64 exponent, std::string_view factor, std::string_view k) {
  write({});
  if (layout_ == ResultLayout::Csv)
    return sink_(fmt::format("{0},factored,{1},{2},{2}\n", exponent, factor, k));
  if (layout_ != ResultLayout::JsonLines)
    return sink_(fmt::format("{},{}{}", exponent, factor, legacy_flags(Status::Factored)));
  sink_(fmt::format(R"({{"exponent":{0},"status":"factored","factor":"{1}","k_from":"{2}","k_to":"{2}"}}{3})",
                    exponent, factor, k, '\n'));
}

void RowWriter::write(std::span<const Row> rows) {
  Cursor out{block_.data()};
  const auto pass_on = [&] {
    if (out.at != block_.data()) sink_({block_.data(), out.at});
    out.at = block_.data();
  };
  if (std::exchange(header_due_, false)) out << header_of(layout_);
  for (const Row& row : rows) {
    if (layout_ == ResultLayout::Csv) {
      put_csv(out, row);
    } else if (layout_ == ResultLayout::JsonLines) {
      put_json(out, row);
    } else {
      put_legacy(out, row, layout_ == ResultLayout::Legacy);
    }
    if (out.at >= block_.data() + kBlockBytes) pass_on();
  }
  pass_on();
}

}  // namespace mersenne
