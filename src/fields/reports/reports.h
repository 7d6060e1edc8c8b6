#pragma once

#include <span>
#include <string>
#include <string_view>

#include "profile/usage.h"

namespace osmia::fields {

using Records = std::span<const profile::RecordUsage>;

std::string text_report(Records records);
// Reordered definitions, as C.
std::string suggestions(Records records);
// Records and fields are paired by name, so their layouts may differ.
std::string difference(Records before, Records after);
std::string html_report(Records records);
std::string json_report(Records records);
std::string prometheus_report(Records records);

// For the reports themselves.

// "struct flow"
std::string title_of(const profile::Record& record);
// "1,234,567"
std::string with_separators(uint64_t number);
// "3 lines", "1 line"
std::string plural(uint64_t count, std::string_view noun);
// "12", or "12:3" for bit 3 of that byte
std::string offset_of(const profile::Field& field);
// "4", or ":5" for five bits
std::string size_of(const profile::Field& field);
uint64_t most_accesses(const profile::RecordUsage& usage);
// Empty if there is none.
std::string suggestion_for(const profile::RecordUsage& usage);
// Sentences on holes, unused fields and shared lines.
std::vector<std::string> findings(const profile::RecordUsage& usage);
std::string summary_of(const profile::RecordUsage& usage);
// The lines that a report for people shows.
std::span<const profile::LineUsage> hottest_lines(const profile::RecordUsage& usage);

}  // namespace osmia::fields
