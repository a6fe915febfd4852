// `#include` and `#embed`.
#include "core/c/preprocess/condition.h"
#include "core/c/preprocess/file_walker.h"
#include "core/c/source/characters.h"

namespace passlens::c {

std::optional<HeaderName> FileWalker::readHeaderName() {
  HeaderName header = {.token = expander_.next()};
  const std::string_view text = context_.spelling(header.token);
  if (header.token.kind == TokenKind::String && (text[0] == '"' || text[0] == '<')) {
    context_.spend(context_.madeBytes, text.size(), header.token);
    header.isQuoted = text[0] == '"';
    header.name = text.substr(1, text.size() - 2);
  } else if (header.token.kind == TokenKind::Less) {
    Token token = expander_.next();
    for (; token.kind != TokenKind::Greater; token = expander_.next()) {
      if (token.kind == TokenKind::End) {
        context_.expected("'>' after the file's name", token);
        return std::nullopt;
      }
      header.name += (token.flags & kFollowsSpace) != 0 ? " " : "";
      header.name += context_.spelling({&token, 1});
    }
    header.token.span = context_.sources.join(header.token.span, token.span);
  } else if (header.token.kind == TokenKind::Stray) {
    context_.error(header.token, describeStray(text));
    return std::nullopt;
  }
  if (header.name.empty()) {
    context_.expected("a file's name, as <name.h> or \"name.h\"", header.token);
    return std::nullopt;
  }
  return header;
}

void FileWalker::include(const Token& directive, bool isNext) {
  beginLine(lexer().nextHeaderName());
  const std::optional<HeaderName> header = readHeaderName();
  if (!header) {
    throw Abandoned();
  }
  if (const Token extra = expander_.next(); extra.kind != TokenKind::End) {
    context_.warn(extra, "this is ignored, since '#include' takes no more");
  }
  expander_.endLine();
  if (expander_.isReadingArguments()) {
    context_.error(directive, "'#include' cannot stand in the arguments of a macro");
    throw Abandoned();
  }
  const FoundFile found = includes_.find(*header, files_.back().found, isNext);
  if (found.file != nullptr) {
    if (!found.file->isReadOnce && !(found.file->guard && macros_.find(found.file->guard))) {
      enter(found, header->token);
    }
  } else if (context_.request.language == Language::C) {
    includes_.failMissing(*header);
  } else if (header->isQuoted) {
    // What a header in angle brackets declares is for the host, whose code is skipped.
    context_.warn(header->token, "there is no header " + inQuotes(header->name) + ", so it is taken as empty");
  }
}

std::optional<FileWalker::Resource> FileWalker::readResource(const IncludedFile* file, TokenKind closing) {
  Resource resource = {.bytes = file == nullptr ? std::string_view() : file->source.text};
  for (Token token = expander_.next(); token.kind != closing;) {
    if (token.kind != TokenKind::Name) {
      context_.expected("a parameter, such as 'limit(100)'", token);
      return std::nullopt;
    }
    const Token parameter = token;
    List<Token> tokens;
    token = expander_.next();
    while (token.kind == TokenKind::ColonColon || (token.kind == TokenKind::Name && !tokens.empty())) {
      tokens.assign(tokens.empty() ? 1 : 0, token);
      token = expander_.next();
    }
    if (token.kind == TokenKind::LeftParenthesis) {
      uint32_t depth = 1;
      while (true) {
        token = expander_.next();
        depth += token.kind == TokenKind::LeftParenthesis ? 1 : 0;
        if (token.kind == TokenKind::RightParenthesis && --depth == 0) {
          break;
        }
        if (token.kind == TokenKind::End) {
          context_.expected("')'", token);
          return std::nullopt;
        }
        context_.spend(context_.definedTokens, 1, token);
        tokens.push_back(token);
      }
      token = expander_.next();
    }
    const std::string_view name = withoutUnderscores(context_.spelling(parameter));
    if (name == "limit") {
      expander_.beginLine(tokens, parameter);
      const auto limit = static_cast<uint64_t>(evaluateCondition(context_, macros_, expander_));
      expander_.endLine();
      resource.bytes = resource.bytes.substr(0, std::min<uint64_t>(limit, resource.bytes.size()));
    } else if (name == "prefix" || name == "suffix" || name == "if_empty") {
      (name == "prefix" ? resource.prefix : name == "suffix" ? resource.suffix : resource.ifEmpty) = std::move(tokens);
    } else {
      resource.unknownParameter = parameter;
    }
  }
  return resource;
}

void FileWalker::embed(const Token& directive) {
  beginLine(lexer().nextHeaderName());
  const std::optional<HeaderName> header = readHeaderName();
  const IncludedFile* file = header ? includes_.find(*header, files_.back().found, false).file : nullptr;
  if (header && file == nullptr) {
    context_.error(header->token, "there is no file " + inQuotes(header->name));
  }
  const std::optional<Resource> resource = file == nullptr ? std::nullopt : readResource(file, TokenKind::End);
  if (!resource) {
    throw Abandoned();
  }
  expander_.endLine();
  if (const Token& unknown = resource->unknownParameter; unknown.span) {
    context_.error(unknown, "'#embed' has no parameter " + inQuotes(context_.spelling(unknown)));
  }
  if (expander_.isReadingArguments()) {
    context_.problems.refuse(directive, directive.span, "'#embed' is not supported in the arguments of a macro");
  }
  const auto emitAll = [&](const List<Token>& tokens) {
    for (const Token& token : tokens) {
      context_.emit(token);
    }
  };
  if (resource->bytes.empty()) {
    emitAll(resource->ifEmpty);
    return;
  }
  emitAll(resource->prefix);
  for (const char& byte : resource->bytes) {
    if (&byte != resource->bytes.data()) {
      context_.emit({.kind = TokenKind::Comma, .span = header->token.span});
    }
    context_.emit(context_.made(TokenKind::Number, std::to_string(static_cast<uint8_t>(byte)), header->token));
  }
  emitAll(resource->suffix);
}

}  // namespace passlens::c
