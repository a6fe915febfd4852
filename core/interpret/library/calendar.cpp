// Dates, in the C locale and in universal time.
#include <chrono>

#include "core/interpret/library/call.h"

namespace passlens::interpreter {
namespace {

constexpr int64_t kSecondsInDay = 86'400;
// std::chrono's years have 16 bits.
constexpr int64_t kFurthestYear = 30'000;

// The numbers that a `struct tm` starts with.
enum DateField : uint8_t { kSecond, kMinute, kHour, kDay, kMonth, kYear, kWeekday, kDayOfYear, kSummerTime };
using Date = std::array<int64_t, kSummerTime + 1>;

constexpr std::string_view kWeekdayNames[] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                              "Thursday", "Friday", "Saturday"};
constexpr std::string_view kMonthNames[] = {"January", "February", "March",     "April",   "May",      "June",
                                            "July",    "August",   "September", "October", "November", "December"};

int64_t divideDown(int64_t dividend, int64_t divisor) {
  return (dividend / divisor) - (dividend % divisor < 0 ? 1 : 0);
}

void requireNearYear(int64_t year) {
  if (std::abs(year) > kFurthestYear) {
    throw Stop{Ending::Unsupported, "the interpreter's calendar has only 30,000 years to each side"};
  }
}

int64_t firstDayOf(int64_t year, int64_t month) {
  requireNearYear(year);
  const std::chrono::sys_days first = std::chrono::year(static_cast<int>(year)) / static_cast<int>(month + 1) / 1;
  return first.time_since_epoch().count();
}

Date dateAt(int64_t seconds) {
  const int64_t days = divideDown(seconds, kSecondsInDay);
  const int64_t rest = seconds - (days * kSecondsInDay);
  requireNearYear(days / 365);
  const std::chrono::sys_days day{std::chrono::days(days)};
  const std::chrono::year_month_day civil = day;
  const int year = static_cast<int>(civil.year());
  return {rest % 60,
          rest / 60 % 60,
          rest / 3600,
          static_cast<unsigned>(civil.day()),
          static_cast<unsigned>(civil.month()) - 1,
          year - 1900,
          std::chrono::weekday(day).c_encoding(),
          days - firstDayOf(year, 0),
          0};
}

// A program need set only the fields that a call looks at, so each is read when it is needed.
using DateReader = std::function<int64_t(DateField)>;

DateReader dateIn(const Call& call, uint64_t address) {
  return [&call, address](DateField field) {
    return signExtend(call.machine.readNumber(address + (uint64_t{4} * field), kI32, Need::Library), 32);
  };
}

int64_t secondsOf(const DateReader& date) {
  const int64_t years = divideDown(date(kMonth), 12);
  const int64_t days = firstDayOf(date(kYear) + 1900 + years, date(kMonth) - (years * 12)) + date(kDay) - 1;
  return (days * kSecondsInDay) + (date(kHour) * 3600) + (date(kMinute) * 60) + date(kSecond);
}

// Of the offset from universal time, which the zone's name follows. Each is as wide as a pointer.
uint64_t zonePlace(const Call& call, uint64_t date) {
  return date + (call.machine.layout.pointerBits() == 64 ? 40 : 36);
}

uint64_t writeDate(const Call& call, uint64_t address, int64_t seconds, bool isLocal) {
  using namespace std::string_literals;
  Machine& machine = call.machine;
  const Date date = dateAt(seconds);
  for (uint64_t field = 0; field < date.size(); ++field) {
    machine.writeNumber(address + (4 * field), kI32, date[field]);
  }
  const uint64_t names = call.putString(machine.libraryObject(LibraryObject::ZoneNames, 8), "GMT\0UTC"s);
  machine.writeNumber(zonePlace(call, address), kPointer, 0);
  machine.writeNumber(zonePlace(call, address) + machine.layout.storeSize(kPointer), kPointer,
                      names + (isLocal ? 4 : 0));
  return address;
}

int64_t readSeconds(const Call& call) {
  return signExtend(call.machine.readNumber(call[0], kPointer, Need::Library), call.machine.layout.pointerBits());
}

// The forms that end in `_r` are given the place.
template <bool IsLocal>
uint64_t splitSeconds(const Call& call) {
  const uint64_t place = call.arguments.size() > 1 ? call[1] : call.machine.libraryObject(LibraryObject::Date, 56);
  return writeDate(call, place, readSeconds(call), IsLocal);
}

template <bool IsLocal>
uint64_t joinSeconds(const Call& call) {
  const int64_t seconds = secondsOf(dateIn(call, call[0]));
  writeDate(call, call[0], seconds, IsLocal);
  return seconds;
}

std::string padded(int64_t number, size_t width, char filler = '0') {
  const std::string digits = std::to_string(number);
  return std::string(width - std::min(width, digits.size()), filler) + digits;
}

std::string nameAmong(std::span<const std::string_view> names, int64_t index, bool isShort) {
  const std::string_view name = index >= 0 && index < std::ssize(names) ? names[static_cast<size_t>(index)] : "?";
  return std::string(isShort ? name.substr(0, 3) : name);
}

std::string formatDate(const DateReader& date, std::string_view format, const std::function<std::string()>& zone = {});

std::string formatField(const DateReader& date, char letter) {
  switch (letter) {
    case 'a':
    case 'A':
      return nameAmong(kWeekdayNames, date(kWeekday), letter == 'a');
    case 'b':
    case 'h':
    case 'B':
      return nameAmong(kMonthNames, date(kMonth), letter != 'B');
    case 'd':
    case 'e':
      return padded(date(kDay), 2, letter == 'd' ? '0' : ' ');
    case 'H':
      return padded(date(kHour), 2);
    case 'I':
      return padded(((date(kHour) + 11) % 12) + 1, 2);
    case 'j':
      return padded(date(kDayOfYear) + 1, 3);
    case 'm':
      return padded(date(kMonth) + 1, 2);
    case 'M':
      return padded(date(kMinute), 2);
    case 'p':
      return date(kHour) < 12 ? "AM" : "PM";
    case 's':
      return std::to_string(secondsOf(date));
    case 'S':
      return padded(date(kSecond), 2);
    case 'u':
      return std::to_string(((date(kWeekday) + 6) % 7) + 1);
    case 'w':
      return std::to_string(date(kWeekday));
    case 'U':
      return padded((date(kDayOfYear) + 7 - date(kWeekday)) / 7, 2);
    case 'W':
      return padded((date(kDayOfYear) + 7 - ((date(kWeekday) + 6) % 7)) / 7, 2);
    case 'y':
      return padded(((date(kYear) % 100) + 100) % 100, 2);
    case 'Y':
      return std::to_string(date(kYear) + 1900);
    default:
      break;
  }
  constexpr std::pair<char, std::string_view> kPhrases[] = {{'c', "%a %b %e %T %Y"},
                                                            {'D', "%m/%d/%y"},
                                                            {'x', "%m/%d/%y"},
                                                            {'F', "%Y-%m-%d"},
                                                            {'r', "%I:%M:%S %p"},
                                                            {'R', "%H:%M"},
                                                            {'T', "%H:%M:%S"},
                                                            {'X', "%H:%M:%S"},
                                                            {'n', "\n"},
                                                            {'t', "\t"},
                                                            {'%', "%"},
                                                            {'z', "+0000"}};
  for (const auto& [known, phrase] : kPhrases) {
    if (known == letter) {
      return formatDate(date, phrase);
    }
  }
  throw Stop{Ending::Unsupported, std::string("the interpreter's strftime has no %") + letter};
}

std::string formatDate(const DateReader& date, std::string_view format, const std::function<std::string()>& zone) {
  std::string text;
  for (size_t index = 0; index < format.size(); ++index) {
    if (format[index] != '%' || index + 1 == format.size()) {
      text += format[index];
    } else {
      ++index;
      text += format[index] == 'Z' ? zone() : formatField(date, format[index]);
    }
  }
  return text;
}

uint64_t formatAsAsked(const Call& call) {
  Machine& machine = call.machine;
  const std::string text = formatDate(dateIn(call, call[3]), call.text(2), [&] {
    const uint64_t place = zonePlace(call, call[3]) + machine.layout.storeSize(kPointer);
    const uint64_t name = machine.readNumber(place, kPointer, Need::Address);
    return name == 0 ? "UTC" : machine.readString(name, Need::Library);
  });
  machine.spend(text.size());
  if (text.size() >= call[1]) {
    return 0;
  }
  call.putString(call[0], text);
  return text.size();
}

uint64_t formatAsUsual(const Call& call, const DateReader& date) {
  const uint64_t place = call.arguments.size() > 1 ? call[1] : call.machine.libraryObject(LibraryObject::DateText, 128);
  return call.putString(place, formatDate(date, "%c\n"));
}

uint64_t formatSeconds(const Call& call) {
  const Date date = dateAt(readSeconds(call));
  return formatAsUsual(call, [&](DateField field) { return date[field]; });
}

constexpr Entry kCalendarFunctions[] = {
    {"gmtime,gmtime_r", splitSeconds<false>},
    {"localtime,localtime_r", splitSeconds<true>},
    {"timegm", joinSeconds<false>},
    {"mktime", joinSeconds<true>},
    {"strftime", formatAsAsked},
    {"asctime,asctime_r", [](const Call& call) { return formatAsUsual(call, dateIn(call, call[0])); }},
    {"ctime,ctime_r", formatSeconds},
};

}  // namespace

std::span<const Entry> calendarFunctions() {
  return kCalendarFunctions;
}

}  // namespace passlens::interpreter
