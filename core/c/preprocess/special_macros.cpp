#include "core/c/preprocess/file_walker.h"
#include "core/support/text.h"

namespace passlens::c {

bool FileWalker::expect(TokenKind kind) {
  const Token token = expander_.next();
  if (token.kind != kind) {
    context_.expected(inQuotes(spellingOf(kind)), token);
  }
  return token.kind == kind;
}

uint32_t FileWalker::askAboutFile(Special special) {
  const std::optional<HeaderName> header = readHeaderName();
  if (!header) {
    return 0;
  }
  const IncludedFile* file = includes_.find(*header, files_.back().found, special == Special::HasIncludeNext).file;
  if (special != Special::HasEmbed) {
    return expect(TokenKind::RightParenthesis) && file != nullptr ? 1 : 0;
  }
  // Its limit is a condition, which could otherwise nest as deeply again.
  if (std::exchange(isAskingAboutResource_, true)) {
    context_.problems.refuse(header->token, header->token.span, "'__has_embed' cannot stand inside another");
    throw Abandoned();
  }
  const std::optional<Resource> resource = readResource(file, TokenKind::RightParenthesis);
  isAskingAboutResource_ = false;
  if (file == nullptr || !resource || resource->unknownParameter.span) {
    return 0;
  }
  return resource->bytes.empty() ? 2 : 1;
}

uint32_t FileWalker::askAboutName(Special special) {
  const bool isAttribute = special == Special::HasAttribute || special == Special::HasStandardAttribute;
  Token name = isAttribute ? expander_.next() : expander_.nextUnexpanded();
  Token after = expander_.nextUnexpanded();
  std::string_view scope;
  if (after.kind == TokenKind::ColonColon) {
    scope = withoutUnderscores(context_.spelling(std::exchange(name, expander_.next())));
    after = expander_.nextUnexpanded();
  }
  if (name.kind != TokenKind::Name || after.kind != TokenKind::RightParenthesis) {
    context_.expected("one name in parentheses", name.kind == TokenKind::Name ? after : name);
    return 0;
  }
  const std::string_view bare = withoutUnderscores(context_.spelling(name));
  if (special == Special::HasBuiltin) {
    return context_.known.isBuiltin(context_.spelling(name)) ? 1 : 0;
  }
  if (special == Special::HasFeature) {
    return isListed("c_alignas,c_alignof,c_atomic,c_generic_selections,c_static_assert,c_thread_local", bare) ? 1 : 0;
  }
  if (special == Special::HasStandardAttribute && scope.empty()) {
    constexpr uint32_t kDateOfC23 = 202311;
    return isListed("deprecated,fallthrough,maybe_unused,nodiscard,noreturn,_Noreturn", bare) ? kDateOfC23 : 0;
  }
  return isListed(",gnu,clang", scope) && context_.known.isAttribute(bare) ? 1 : 0;
}

std::optional<Token> FileWalker::replace(Special special, const Token& name) {
  const auto number = [&](uint32_t value) { return context_.made(TokenKind::Number, std::to_string(value), name); };
  const auto literalOf = [](const OpenFile& file) { return '"' + escaped(file.found.file->source.path) + '"'; };
  const OpenFile& file = files_.back();
  switch (special) {
    case Special::Line:
      return number(context_.sources.locate(name.span).endLine + file.lineShift);
    case Special::File:
    case Special::FileName: {
      std::string literal = file.name ? std::string(context_.output.texts[file.name]) : literalOf(file);
      if (const size_t slash = literal.rfind('/'); special == Special::FileName && slash != std::string::npos) {
        context_.spend(context_.madeBytes, slash, name);
        literal.erase(1, slash);
      }
      return context_.made(TokenKind::String, literal, name);
    }
    case Special::BaseFile:
      return context_.made(TokenKind::String, literalOf(files_.front()), name);
    case Special::IncludeLevel:
      return number(files_.size() - 1);
    case Special::Counter:
      return number(counter_++);
    case Special::Pragma:
      runPragmaOperator(name);
      return std::nullopt;
    case Special::HasInclude:
    case Special::HasIncludeNext:
    case Special::HasEmbed:
      return number(expect(TokenKind::LeftParenthesis) ? askAboutFile(special) : 0);
    default:
      return number(expect(TokenKind::LeftParenthesis) ? askAboutName(special) : 0);
  }
}

}  // namespace passlens::c
