#include <archive.h>
#include <archive_entry.h>

#include "core/io/input/bytes/text_file.h"
#include "core/system/utf8_locale.h"
#include "tests/core/io/input/reading.h"
#include "tests/support/system.h"

namespace mersenne {
namespace {

using testing::HasSubstr;
using Members = std::vector<std::pair<std::string, std::string>>;

constexpr const char* kShortList = "p\n31\n61\n89\n";
const Exponents kShortExponents{31, 61, 89};

std::string packed(int format, int filter, const Members& members) {
  std::string bytes(size_t{1} << 20, '\0');
  size_t used = 0;
  const Utf8Locale locale;
  archive* writer = archive_write_new();
  archive_write_set_format(writer, format);
  archive_write_add_filter(writer, filter);
  archive_write_set_bytes_in_last_block(writer, 1);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  for (const auto& [name, content] : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, name.ends_with('/') ? AE_IFDIR : AE_IFREG);
    archive_entry_set_size(entry, static_cast<la_int64_t>(content.size()));
    EXPECT_EQ(archive_write_header(writer, entry), ARCHIVE_OK);
    archive_write_data(writer, content.data(), content.size());
    archive_entry_free(entry);
  }
  EXPECT_EQ(archive_write_free(writer), ARCHIVE_OK);
  return bytes.substr(0, used);
}

std::string compressed(int filter, const std::string& text) {
  return packed(ARCHIVE_FORMAT_RAW, filter, {{"p", text}});
}
std::string gzipped(const std::string& text) { return compressed(ARCHIVE_FILTER_GZIP, text); }
std::string zipped(const Members& members) {
  return packed(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, members);
}

std::vector<std::string> every_packing(const std::string& text) {
  return {gzipped(text),
          zipped({{"p.csv", text}}),
          compressed(ARCHIVE_FILTER_XZ, text),
          compressed(ARCHIVE_FILTER_BZIP2, text),
          compressed(ARCHIVE_FILTER_ZSTD, text),
          packed(ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_GZIP, {{"p.csv", text}})};
}

std::string widened(std::u16string_view text, size_t unit_bytes, bool big_endian) {
  std::string bytes;
  for (const u32 unit : text) {
    for (size_t i = 0; i < unit_bytes; ++i) {
      bytes.push_back(static_cast<char>(unit >> 8 * (big_endian ? unit_bytes - 1 - i : i)));
    }
  }
  return bytes;
}

TEST(Encodings, WideTextIsReadWithOrWithoutItsMark) {
  const std::u16string text = u"note,p\r\n\U0001F600,138\u202F000\u202F001\r\n\u010A,61\r\nx,89";
  for (const size_t unit_bytes : {2, 4}) {
    for (const bool big_endian : {false, true}) {
      expect_read(widened(text, unit_bytes, big_endian), {138000001, 61, 89});
      expect_read(gzipped(widened(u"\uFEFF" + text, unit_bytes, big_endian)), {138000001, 61, 89});
    }
  }
  expect_refused(widened(u"\uFEFF31\n61", 2, false) + "3", "in the middle of a character");
}

TEST(Encodings, ANoteMayHoldWhatIsNoCharacter) {
  for (const size_t unit_bytes : {2, 4}) {
    expect_read(widened(u"\uFEFF31 # \xD800\n61 # \xDC00\n89", unit_bytes, false), kShortExponents);
  }
  expect_read(
      "\xA0"
      "138\xA0"
      "000\xA0"
      "001\xA0\n61 # caf\xE9",
      {138000001, 61});
}

TEST(Encodings, ACharacterMayStraddleTwoReads) {
  std::u16string text = u"\uFEFF31 #";  // of odd length, so that each read ends inside a pair
  while (text.size() < 2 * kStreamChunkBytes) text += u"\U0001F600";
  expect_read(widened(text + u"\n61\n89", 2, true), kShortExponents);
}

TEST(Archives, AreUnpacked) {
  std::string long_list;
  Exponents long_exponents;
  for (u64 p = 1000003; long_list.size() < 3 * kStreamChunkBytes; p += p % 97 + 1) {
    long_list += std::to_string(long_exponents.emplace_back(p)) + "\n";
  }
  for (const std::string& bytes : every_packing(long_list)) expect_read(bytes, long_exponents);
  expect_read(gzipped("31\n6") + gzipped("1\n89\n") + std::string(9, '\0'), kShortExponents);
  expect_read(zipped({{"d/", ""},
                      {"d/README.txt", "7\n"},
                      {"d/données.csv.gz", gzipped(kShortList)},
                      {"__MACOSX/d/._données.csv.gz", "7\n"}}),
              kShortExponents);
}

TEST(Archives, AreToldFromWhatResemblesThem) {
  expect_read("PK001,31\nPK002,61\nPK003,89\n", kShortExponents);
  expect_refused(std::string(2048, '\0'), "a zero byte");
  expect_refused(packed(ARCHIVE_FORMAT_7ZIP, ARCHIVE_FILTER_NONE, {{"p.csv", kShortList}}),
                 "unpack it first");
  expect_refused(std::string("Rar!\x1A\x07\0", 7), "unpack it first");
  expect_refused(std::string("Rar!\x1A\x07\x01\0", 8), "unpack it first");

  std::string long_name = gzipped(kShortList);
  long_name[3] = 8;  // the flag for a name
  expect_read(long_name.insert(10, std::string(2 * kHeadBytes, 'n') + '\0'), kShortExponents);
}

TEST(Archives, CutAnywhereAreRefused) {
  for (const std::string& bytes : every_packing(kShortList)) {
    for (size_t size = 2; size < bytes.size(); ++size) {  // the "P" of "PK" is a header
      EXPECT_THAT(read_bytes(bytes.substr(0, size)).refusal, HasSubstr("in.csv"))
          << bytes.substr(0, 4) << size;
    }
  }
}

// As pzstd writes it: after a skippable frame that gives its size.
std::string pzstd_frame(const std::string& text) {
  const std::string frame = compressed(ARCHIVE_FILTER_ZSTD, text);
  return std::string("P*M\x18\4\0\0\0", 8) + static_cast<char>(frame.size()) + std::string(3, '\0') + frame;
}

TEST(Archives, OfSeveralStreamsEndOnlyBetweenThem) {
  for (const int filter :
       {ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_BZIP2, ARCHIVE_FILTER_XZ, ARCHIVE_FILTER_ZSTD}) {
    std::string bytes = compressed(filter, "p\n31\n");
    for (const char* text : {"61\n", "89\n"}) {
      const size_t boundary = bytes.size();
      bytes += compressed(filter, text);
      for (size_t size = boundary + 1; size < bytes.size(); ++size) {
        SCOPED_TRACE(testing::Message() << "filter " << filter << ", cut at " << size);
        expect_refused(bytes.substr(0, size), "cut short");
        expect_refused(compressed(filter, bytes.substr(0, size)), "cut short");
      }
      std::string damaged = bytes;
      damaged[boundary] ^= 0x10;
      expect_refused(damaged, "damaged");
    }
    expect_read(bytes, kShortExponents);
    if (filter != ARCHIVE_FILTER_ZSTD) expect_read(bytes + std::string(8, '\0'), kShortExponents);
    if (filter != ARCHIVE_FILTER_BZIP2) continue;
    expect_read(bytes + "\r\n", kShortExponents);
    expect_read(bytes + "-- end --", kShortExponents);
    EXPECT_THAT(read_bytes(bytes + "-- end --").notices, testing::HasSubstr("other bytes follow"));
  }
}

TEST(Archives, ATarWithNoEndRecordGetsAWarning) {
  const std::string tar =
      packed(ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_NONE, {{"p.csv", kShortList}, {"README", "x"}});
  const size_t whole = tar.size() - 512;           // some programs write one block of zeros, not two
  for (size_t size = 101; size < whole; ++size) {  // after the name
    if (size % 1024 != 0) {
      expect_refused(tar.substr(0, size), "");
      continue;
    }
    expect_read(tar.substr(0, size), kShortExponents);
    EXPECT_THAT(read_bytes(tar.substr(0, size)).notices, testing::HasSubstr("no end record"));
  }
  expect_read(tar.substr(0, whole), kShortExponents);
}

TEST(Archives, OneAfterAnotherAreRefused) {
  const auto tar = [](const std::string& text) {
    return packed(ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_NONE, {{"p.csv", text}});
  };
  const std::string zip = zipped({{"p.csv", kShortList}});
  const std::string commented = zip.substr(0, zip.size() - 2) + std::string("\4\0note", 6);
  for (const std::string& first : {tar(kShortList), zip, commented}) {
    for (const size_t padding : {size_t{0}, size_t{9}, 3 * kStreamChunkBytes}) {
      const std::string padded = first + std::string(padding, '\0');
      expect_read(padded, kShortExponents);
      for (const std::string& second : {tar("107\n"), zipped({{"q.csv", "107\n"}}), std::string("107\n")}) {
        expect_refused(padded + second, "more data follows the end");
        expect_refused(gzipped(padded) + gzipped(second), "more data follows the end");
      }
    }
  }
}

TEST(Archives, OfZipMayHaveALongDirectory) {
  Members members{{"p.csv", kShortList}};
  for (int i = 0; i < 1200; ++i) members.emplace_back(std::string(200, 'd') + std::to_string(i) + "/", "");
  expect_read(zipped(members), kShortExponents);
}

TEST(Archives, OfZstdMayHaveSkippableFramesAndTheLongestWindow) {
  const std::string first = pzstd_frame("p\n31\n");
  const std::string both = first + pzstd_frame("61\n89\n");
  expect_read(both, kShortExponents);
  for (size_t size = 4; size < both.size(); ++size) {
    if (size != first.size() && size != first.size() + 12) expect_refused(both.substr(0, size), "");
  }
  // A window of 2^31 bytes, then a last block of 11 bytes, stored as they are.
  expect_read(std::string("\x28\xB5\x2F\xFD\0\xA8\x59\0\0", 9) + kShortList, kShortExponents);
}

TEST(Archives, WithAFlippedBitAreNeverMisread) {
  for (const std::string& bytes : {gzipped(kShortList), zipped({{"p.csv", kShortList}})}) {
    for (size_t i = 0; i < bytes.size(); ++i) {
      std::string damaged = bytes;
      damaged[i] ^= 0x10;
      const Reading reading = read_bytes(damaged);
      EXPECT_TRUE(!reading.refusal.empty() || reading.exponents == kShortExponents) << i;
    }
  }
}

TEST(Archives, HaveLimits) {
  expect_refused(zipped({{"a.csv", "31\n"}, {"b.csv", "61\n"}}), "several files, \"a.csv\" and \"b.csv\"");
  expect_refused(zipped({}), "no data file");
  expect_refused(zipped({{"[Content_Types].xml", "<Types/>"}}), "save the sheet as CSV");
  expect_refused(zipped({{"README", std::string(17 << 20, 'x')}}), "exceed 16 MiB");
  expect_refused(gzipped(gzipped(gzipped(gzipped(kShortList)))), "more than 3 times over");

  const std::string remark = gzipped("31 #" + std::string(1 << 20, '#') + "\n");
  std::string remarks;
  for (int i = 0; i < 100; ++i) remarks += remark;
  expect_refused(gzipped(remarks), "over 250 times its size");
}

TEST(Sources, HandOverWhatAPipeHoldsWithoutWaitingForMore) {
  TestPipe pipe;
  const auto source = exponents_from_file(pipe.path().string(), {}, {});
  std::array<InputExponent, 10> batch;
  pipe.writer().write("31\n");
  EXPECT_EQ(source->read(batch), 1);
  pipe.writer().write("61\n#\n8");
  EXPECT_EQ(source->read(batch), 1);
  EXPECT_FALSE(source->share_read());
  pipe.writer().write("9");
  pipe.close_writer();
  EXPECT_EQ(drain(*source), Exponents{89});
}

TEST(Sources, RefuseAMissingFileAtOnce) {
  const TemporaryFolder folder;
  EXPECT_THAT([&] { exponents_from_file(folder / "gone.csv", {}, {}); },
              testing::ThrowsMessage<UsageError>(HasSubstr("gone.csv")));
  EXPECT_THROW(exponents_from_file(folder.path(), {}, {}), UsageError);
}

TEST(Sources, RangesIncludeBothEnds) {
  EXPECT_EQ(drain(*exponents_from_range(0, 19)), (Exponents{2, 3, 5, 7, 11, 13, 17, 19}));
  EXPECT_EQ(drain(*exponents_from_range(31, 31)), Exponents{31});
  EXPECT_EQ(drain(*exponents_from_range(32, 36)), Exponents{});
  EXPECT_EQ(drain(*exponents_from_range(61, 31)), Exponents{});
  EXPECT_EQ(drain(*exponents_from_range(138000000, 139000000)).size(), 53338);
  constexpr u64 k48 = u64{1} << 48;  // where the sieve hands over
  EXPECT_EQ(drain(*exponents_from_range(k48 - 65, k48 + 61)),
            (Exponents{k48 - 65, k48 - 59, k48 + 21, k48 + 61}));
  constexpr u64 k63 = u64{1} << 63;
  EXPECT_EQ(drain(*exponents_from_range(k63 - 200, k63 - 1)), (Exponents{k63 - 165, k63 - 25}));
}

TEST(Sources, FollowOneAnotherWithTheShareRising) {
  const TemporaryFolder folder;
  std::vector<std::unique_ptr<ExponentSource>> parts;
  parts.push_back(exponents_from_list({15, 2}));
  parts.push_back(exponents_from_list({}));
  parts.push_back(exponents_from_file(folder.write("p.csv", kShortList), {}, {}));
  parts.push_back(exponents_from_range(3, 7));
  const auto source = exponents_from_each(std::move(parts));
  Exponents exponents;
  double share = source->share_read().value();
  EXPECT_EQ(share, 0);
  for (std::array<InputExponent, 1> one; source->read(one) != 0;) {
    exponents.push_back(one[0].exponent);
    EXPECT_GT(source->share_read().value(), share);
    share = source->share_read().value();
  }
  EXPECT_EQ(exponents, (Exponents{15, 2, 31, 61, 89, 3, 5, 7}));
  EXPECT_EQ(source->share_read(), 1);
}

}  // namespace
}  // namespace mersenne
