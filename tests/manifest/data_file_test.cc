#include "manifest/data/data_file.h"

#include <random>

#include "base/error.h"
#include "manifest/data/npy.h"
#include "tests/support/support.h"

namespace malibench::manifest {
namespace {

std::string Npy(const std::string& type, const std::string& shape, char version = 1,
                const std::string& fortran = "False") {
  std::string header =
      "{'descr': " + type + ", 'fortran_order': " + fortran + ", 'shape': (" + shape + "), }";
  const size_t start = version == 1 ? 10 : 12;
  header.resize(319 - start, ' ');
  header += '\n';
  std::string file =
      std::string(kNpyMagic) + version + '\0' + static_cast<char>(header.size() % 256) + '\1';
  file.resize(start);
  return file + header;
}

DataFile Opened(const std::string& name, const std::string& bytes, Element type) {
  const std::filesystem::path folder = TestFolder();
  WriteTree(folder / "", {{name, bytes}});
  return OpenDataFile({name, (folder / name).string(), "", bytes.size()}, type);
}

TEST(DataFile, GivesAnyPieceOfEveryTypeInEitherByteOrder) {
  const std::map<std::string, Element> types = {
      {"i1", Element::kChar},   {"u1", Element::kUchar},  {"i2", Element::kShort},
      {"u2", Element::kUshort}, {"i4", Element::kInt},    {"u4", Element::kUint},
      {"i8", Element::kLong},   {"u8", Element::kUlong},  {"f2", Element::kHalf},
      {"f4", Element::kFloat},  {"f8", Element::kDouble}, {"b1", Element::kUchar}};
  std::mt19937 random(13);
  for (const auto& [code, type] : types) {
    for (const std::string order : {"'<", "'>"}) {
      const size_t size = code[1] - '0';
      const size_t rows = 1 + random() % 9;
      std::string data(rows * 3 * size, '\0');
      for (char& byte : data) byte = static_cast<char>(random());
      std::string bytes = Npy(std::string(order).append(code) + "'", std::to_string(rows) + ", 3",
                              static_cast<char>(1 + random() % 3));
      for (size_t i = 0; i < data.size(); ++i) bytes += data[order == "'>" ? i ^ (size - 1) : i];
      const DataFile file = Opened("a.npy", bytes, type);
      ASSERT_EQ(file.count, rows * 3) << code;
      const auto first = static_cast<uint32_t>(random() % file.count);
      std::string piece(data.size() - first * size, '\0');
      file.contents(first, std::as_writable_bytes(std::span(piece)));
      EXPECT_EQ(piece, data.substr(first * size)) << order << code;
    }
  }
}

TEST(DataFile, CountsTheElementsOfEveryShape) {
  EXPECT_EQ(ParseNpyHeader(Npy("'<f4'", "")).count, 1U);
  EXPECT_EQ(ParseNpyHeader(Npy("'<f4'", "5,", 1, "True")).count, 5U);
  EXPECT_EQ(ParseNpyHeader(Npy("'<f4'", "2L, 3L")).count, 6U);
  EXPECT_EQ(Opened("a.bin", "12345678", Element::kShort).count, 4U);
}

TEST(DataFile, TellsNumbersAsTextFromRawData) {
  const std::string wide(
      "\xff\xfe"
      "1\0,\0"
      "2\0",
      8);
  for (const std::string& text :
       {std::string("1.5e-3\n"), std::string("1.25|2.5\n3.75|4.0\n# end\n"),
        std::string("x;y\r\n1,5;2\r\n3;nan\r\n"),
        std::string("\xef\xbb\xbf"
                    "1 2 3\n"),
        wide}) {
    for (const Element type : {Element::kUchar, Element::kFloat})
      EXPECT_THAT(ErrorOf([&] { Opened("a.dat", text, type); }), HasSubstr("as text")) << text;
  }
  EXPECT_THAT(ErrorOf([] { Opened("a.dat", "PK\3\4", Element::kFloat); }),
              HasSubstr("neither raw"));
  EXPECT_EQ(Opened("a.dat", "Some words, and 1 number.\n", Element::kUchar).count, 26U);
  std::mt19937 random(21);
  for (int round = 0; round < 100; ++round) {
    std::string bytes(16, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    EXPECT_EQ(Opened("a.dat", bytes, Element::kFloat).count, 4U);
  }
}

TEST(DataFile, RefusesWhatItWouldMisread) {
  const std::map<std::string, std::string> errors = {
      {Npy("'<f8'", "1,") + "12345678", "astype(numpy.float32)"},
      {Npy("'<f4'", "2,") + "1234", "length does not match"},
      {Npy("'<f4'", "2, 2", 1, "True"), "ascontiguousarray"},
      {Npy("'<i4'", "1,") + "1234", "Write type = \"int\""},
      {Npy("'<c8'", "1,"), "view(numpy.float32), which keeps both parts"},
      {Npy("'|O'", "1,"), "not plain numbers"},
      {Npy("[('x', '<f4')]", "1,"), "not plain numbers"},
      {Npy("'<f4'", "4294967296, 4294967296"), "limit"},
      {Npy("'<f4'", "-1,"), "damaged"},
      {"1234", "damaged"}};
  for (const auto& error : errors)
    EXPECT_THAT(ErrorOf([&] { Opened("a.npy", error.first, Element::kFloat); }),
                HasSubstr(error.second));
  EXPECT_THAT(ErrorOf([] { Opened("a.bin", "123", Element::kFloat); }),
              HasSubstr("no whole number"));
  const std::string whole = Npy("'<f4'", "2,");
  for (size_t length = 0; length < whole.size(); ++length)
    EXPECT_THROW(ParseNpyHeader(whole.substr(0, length)), InputError) << length;
}

}  // namespace
}  // namespace malibench::manifest
