#include "report/text/document.h"

#include "tests/support/support.h"

namespace malibench {

TEST(Document, AlignsColumnsAndDropsEmptyOnes) {
  const Document document = {{"T", {}, {{"case", "unused", ">ratio"}, {"a", "", "2×"}}}};
  EXPECT_EQ(AsText(document), "T\n  case  ratio\n  a        2×\n");
}

TEST(Document, MarkdownCellsStayText) {
  EXPECT_THAT(AsMarkdown({{"T", {}, {{"case"}, {"a|b\n<i>*"}}}}),
              HasSubstr("| a\\|b &lt;i&gt;\\* |"));
}

}  // namespace malibench
