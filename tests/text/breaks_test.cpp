#include "text/breaks.hpp"

#include <gtest/gtest.h>

#include <string>

namespace octavo {
namespace {

/// `marked` has a bar at each deliberate break.
void expect_breaks(const std::string& marked) {
  std::string text = marked;
  std::erase(text, '|');
  const std::vector<std::size_t> breaks = deliberate_breaks(text);
  for (std::size_t i = breaks.size(); i-- > 0;) text.insert(breaks[i], "|");
  EXPECT_EQ(text, marked);
}

TEST(DeliberateBreaks, EndTheLinesOfAddressesListsAndHeadings) {
  expect_breaks("Ms Helena Marsh|\nThornbury Instruments Ltd|\n27 Larkspur Road|\nAshenford");
  expect_breaks("  Corvane Freight Limited|  \r\n\r\n  Émile Zola|\nBank of England");
  expect_breaks("Siemens|\nHelena Marsh");
  expect_breaks("About Corvane Freight|\nDaniel Okafor founded the firm in a shed by the harbour.");
}

TEST(DeliberateBreaks, LeaveWhatWraps) {
  expect_breaks("the crates were inspected by Daniel\nOkafor of Corvane Freight in March");
  expect_breaks("said the European\n\nCentral Bank today");
  expect_breaks("THE SELLER HAS NO DUTY TO THE BUYER OR TO NORTHWIND\nTRADERS UNDER THIS CLAUSE");
  expect_breaks("of the course that it gave at\nThe British Columbia\nInstitute of Technology");
  expect_breaks("Priya Raman, Helena\nMarsh, Daniel Okafor");
  expect_breaks("Bank of\nEngland Annual Report");
  expect_breaks("Helena\nMarsh");
  expect_breaks("Thornbury Instruments\nLtd");
  expect_breaks("中国人民\n银行今天发布了一份新的报告");
  expect_breaks("");
}

}  // namespace
}  // namespace octavo
