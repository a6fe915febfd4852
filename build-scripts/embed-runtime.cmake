# Writes OUTPUT, a header with the text of each IR file named in the file LIST, less comments and indentation.
file(READ ${LIST} sources)
list(LENGTH sources count)
set(rows "")
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  file(READ ${source} text)
  # A semicolon starts a comment unless it stands in a string.
  string(REGEX REPLACE "\n([^\";\n]*(\"[^\"\n]*\"[^\";\n]*)*);[^\n]*" "\n\\1" text "\n${text}\n")
  string(REGEX REPLACE "[ \t\r]*\n[ \t\r\n]*" "\n" text "${text}")
  string(STRIP "${text}" text)
  string(APPEND rows "    {\"${name}\", R\"ir(${text}\n)ir\"},\n")
endforeach()
file(WRITE ${OUTPUT} "// Generated from core/legalize/runtime/*.ll.
#pragma once

#include <array>
#include <string_view>

namespace passlens {

struct RuntimeSource {
  std::string_view name;  // The file's name without its extension.
  std::string_view text;
};

inline constexpr std::array<RuntimeSource, ${count}> kRuntimeSources = {{
${rows}}};

}  // namespace passlens
")
