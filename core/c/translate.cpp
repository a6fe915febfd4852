#include "core/c/translate.h"

#include "core/c/lower/module_lowering.h"
#include "core/c/parse/parser.h"
#include "core/c/preprocess/preprocessor.h"

namespace passlens::c {

Translation translate(const Request& request, const Abi& abi) {
  Translation translation;
  TokenList tokens;
  Problems problems(translation.sources, tokens);
  try {
    preprocess(request, abi.model(), {isKnownBuiltin, isKnownAttribute}, translation.sources, problems, tokens);
    if (request.language == Language::Cuda) {
      dropStandardNamespace(tokens);
    }
    Program program(translation.sources, tokens, problems, abi.model());
    program.unit.language = request.language;
    parse(program, abi.makeListType(program.types, program.arena));
    if (problems.status() == Status::Ok) {
      Lines lines = ModuleLowering(program, abi).lower(request.path);
      if (problems.status() == Status::Ok) {
        translation.ir = std::move(lines.text);
        translation.spans = std::move(lines.spans);
      }
    }
  } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): the reason is among the problems.
  } catch (const TooMuchIr& excess) {
    problems.stop(Status::Unsupported, excess.span,
                  "the IR for this program grows past the limit of " + std::to_string(kMostIrBytes >> 20) + " MiB");
  } catch (const std::bad_alloc&) {
    problems.stop(Status::Unsupported, {}, "this program needs more memory than the front end has");
  } catch (const CompileError& error) {
    problems.stop(error.status, {}, error.diagnostic.message);
  }
  translation.status = problems.status();
  translation.problems = problems.take();
  return translation;
}

}  // namespace passlens::c
